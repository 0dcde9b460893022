package io.trestle.extract;

import io.trestle.extract.capture.LogPosition;
import io.trestle.extract.capture.TransactionSink;
import io.trestle.model.Abend;
import io.trestle.model.Event;
import io.trestle.model.Operation;
import io.trestle.model.Provenance;
import io.trestle.model.TableName;
import io.trestle.runtime.Group;
import io.trestle.runtime.Lag;
import io.trestle.runtime.TimeWindow;
import io.trestle.runtime.health.Pulse;
import io.trestle.trail.Checkpoint;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Hands each transaction to every trail in one pass. The capture's thread adds, and the main thread publishes and
 * syncs; they take turns under this object's lock.
 *
 * <p>A step that fails may have dropped a block, so after one nothing more is written: the trails then resume from
 * their last mark.
 */
final class Router implements TransactionSink {
    private static final long RESUME_POLL_MILLIS = 50;
    private static final int WAKING_CHANGES = 16_384;

    /** Everything before the position is durable in the trails. */
    record Synced(LogPosition position, List<Checkpoint.Output> outputs) {}

    private final Interjections interjections = new Interjections();
    private final Crossings crossings = new Crossings();
    private final List<Destination> destinations;
    private final Group group;
    private final Lag lag;
    private final TimeWindow window;
    private final Predicate<LogPosition> isBacklog;
    private final Semaphore wake;

    private final Resyncs resyncs;

    private Consumer<Throwable> onFailure = failure -> {};
    private int waiters;
    private int turns;
    private LogPosition handled;
    private long commitMicros;
    private long changes;
    private boolean inside;
    private boolean replicated;
    private String site = "";
    private boolean dropping;
    private boolean caughtUp;
    private boolean stopped;
    private boolean ended;
    private boolean eventful = true;
    private boolean broken;
    private boolean backlog;
    private boolean unpublished;

    /** @param wake gets a permit when there is something new to publish */
    Router(List<Destination> destinations, Group group, boolean ddl, Predicate<LogPosition> isBacklog, Semaphore wake) {
        resyncs = new Resyncs(
                group, ddl, destinations.size() < group.checkpoint().outputs().size(), this::wants);
        this.destinations = destinations;
        this.group = group;
        lag = group.lag();
        window = group.window();
        this.isBacklog = isBacklog;
        this.wake = wake;
        destinations.forEach(Destination::abandon);
        handled = destinations.stream()
                .map(Destination::handled)
                .min(LogPosition::compareTo)
                .orElseThrow();
    }

    @Override
    public synchronized boolean wants(TableName table, Operation operation) {
        return destinations.stream().anyMatch(destination -> destination.wants(table, operation));
    }

    @Override
    public synchronized void begin(Event.Begin begin, LogPosition commit, boolean inBacklog) {
        while (turns > 0 && !stopped && !broken) {
            pause();
        }
        if (eventful) {
            awaitResume();
        }
        if (ended || window.closesBefore(begin)) {
            end();
            return;
        }
        enterAdding();
        for (Destination destination : destinations) {
            destination.begin(begin, commit);
        }
        inside = true;
        resyncs.begin(begin);
        replicated = false;
        site = begin.origin();
        crossings.begin();
        commitMicros = begin.commitMicros();
        dropping = window.opensAfter(begin);
        caughtUp = false;
        backlog = inBacklog;
        broken = false;
    }

    @Override
    public synchronized void replicated(Provenance mark) {
        replicated = true;
        crossings.replicated(mark);
        if (!dropping) {
            destinations.forEach(destination -> destination.replicated(mark));
        }
    }

    @Override
    public synchronized boolean ignoresRows() {
        return resyncs.isIdle() && destinations.stream().allMatch(Destination::ignoresRows);
    }

    @Override
    public synchronized void change(Event.Change change) {
        if (dropping) {
            return;
        }
        enterAdding();
        // A large transaction is published as it comes.
        if (++changes % WAKING_CHANGES == 0) {
            wake.release();
        }
        if (!resyncs.isIdle()) {
            resyncs.change(change).forEach(this::add);
        }
        add(change);
        List<Event.Notice> crossed = crossings.after(change);
        if (!crossed.isEmpty()) {
            interjections.addFirst(site, crossed);
        }
        broken = false;
    }

    private void add(Event.Change change) {
        for (Destination destination : destinations) {
            try {
                destination.change(change);
            } catch (Abend failure) {
                // A change that can't be mapped holds back none of the transactions before it.
                broken = destination.failedWriting();
                throw failure;
            }
        }
    }

    @Override
    public synchronized void notice(Event.Notice notice) {
        if (dropping) {
            return;
        }
        enterAdding();
        resyncs.notice(notice, replicated).forEach(this::add);
        broken = false;
    }

    private void add(Event.Notice notice) {
        for (Destination destination : destinations) {
            destination.notice(notice);
        }
    }

    @Override
    public synchronized void commit(LogPosition after) {
        if (ended) {
            return;
        }
        enterAdding();
        resyncs.commit();
        endTransaction(after);
        inside = false;
        interjectDue();
        wakeWaiters();
    }

    /** @param after null for a transaction that the source does not have */
    private void endTransaction(@Nullable LogPosition after) {
        boolean gave = false;
        for (Destination destination : destinations) {
            eventful |= destination.endsWithEvent();
            gave |= destination.commit(after == null ? destination.handled() : after);
        }
        if (eventful) {
            destinations.forEach(Destination::finishEvents);
        }
        handled = after == null ? handled : handled.orLater(after);
        broken = false;
        if (gave && !unpublished) {
            unpublished = true;
            wake.release();
        }
    }

    Resyncs resyncs() {
        return resyncs;
    }

    /** @param trail empty for any */
    synchronized boolean sends(TableName table, String trail) {
        return destinations.stream().anyMatch(destination -> destination.sends(table, trail));
    }

    /** Returns once the capture has come that far. Like {@link #between}, it is cancelled when the trails close. */
    synchronized void await(Predicate<LogPosition> reached) {
        while (!reached.test(handled)) {
            requireOpen();
            pause();
        }
    }

    /** Does some work after the source's open transaction and before its next. A failure in it ends the Extract's. */
    synchronized void between(Runnable work) {
        turns++;
        try {
            while (inside || destinations.stream().anyMatch(Destination::isSuspended)) {
                requireOpen();
                pause();
            }
            requireOpen();
            work.run();
        } catch (CancellationException closed) {
            throw closed;
        } catch (RuntimeException | Error failure) {
            fail(failure);
            throw new CancellationException();
        } finally {
            turns--;
            wakeWaiters();
        }
    }

    /** Writes a transaction of changes and notices that the source's log does not have. Only {@link #between} two. */
    synchronized void write(Event.Begin begin, List<? extends Event> events) {
        enterAdding();
        destinations.forEach(destination -> destination.beginOwn(begin));
        for (Event event : events) {
            if (event instanceof Event.Change change) {
                add(change);
            } else {
                add((Event.Notice) event);
            }
        }
        endTransaction(null);
    }

    void onFailure(Consumer<Throwable> action) {
        onFailure = action;
    }

    /** For a thread other than the capture's and the main one. */
    synchronized void fail(Throwable failure) {
        stopped = true;
        onFailure.accept(failure);
    }

    private void requireOpen() {
        if (stopped || broken || ended || group.daemon().stopRequested()) {
            throw new CancellationException();
        }
    }

    @SuppressWarnings("WaitNotInLoop") // Each caller loops on its own condition.
    private void pause() {
        waiters++;
        try {
            wait(RESUME_POLL_MILLIS);
        } catch (InterruptedException e) {
            group.daemon().requestStop();
        } finally {
            waiters--;
        }
    }

    private void wakeWaiters() {
        if (waiters > 0) {
            notifyAll();
        }
    }

    /** Adds a transaction of Extract's own, between two of the source's, once the trails have come far enough. */
    synchronized void interject(Predicate<LogPosition> due, String site, List<Event.Notice> notices) {
        interjections.add(due, site, notices);
        wake.release();
    }

    synchronized boolean hasInterjections() {
        return !interjections.isEmpty();
    }

    private void interjectDue() {
        while (!(inside || stopped || broken || ended) && interjections.isDue(handled)) {
            Interjections.Interjection next = interjections.next();
            Event.Begin begin = next.begin();
            enter();
            destinations.forEach(destination -> destination.interject(begin, next.notices()));
            broken = false;
            wake.release();
        }
    }

    @Override
    public void hurry() {
        wake.release();
    }

    @Override
    public synchronized void idle(LogPosition position) {
        if (!stopped && !broken && !ended) {
            handled = handled.orLater(position);
            window.logEnded();
            backlog = false;
            caughtUp = true;
            if (!unpublished) {
                lag.atEnd();
            }
            interjectDue();
            wakeWaiters();
            if (window.endsWithInput() && !isBacklog.test(position)) {
                end();
            }
        }
    }

    /** Holds the capture back, while the main thread goes on checkpointing. After a STOP it takes nothing more. */
    private void awaitResume() {
        try {
            while (!stopped
                    && !group.daemon().stopRequested()
                    && destinations.stream().anyMatch(Destination::isSuspended)) {
                wait(RESUME_POLL_MILLIS);
            }
        } catch (InterruptedException e) {
            group.daemon().requestStop();
        }
        ended |= group.daemon().stopRequested();
        eventful = false;
    }

    /** Whatever the capture still brings is for the next run. */
    private void end() {
        dropping = true;
        if (!ended) {
            ended = true;
            group.end();
        }
    }

    synchronized LogPosition handled() {
        return handled;
    }

    /** How many the source has given on this connection. */
    synchronized long changes() {
        return changes;
    }

    synchronized boolean backlog() {
        return backlog;
    }

    /** Shows readers all that has been added, a part of a large transaction included. False if that was nothing. */
    synchronized boolean publish() {
        interjectDue();
        enter();
        boolean published = false;
        for (Destination destination : destinations) {
            published |= destination.publish();
        }
        broken = false;
        unpublished = false;
        if (published) {
            lag.processed(commitMicros);
        }
        if (caughtUp) {
            lag.atEnd();
        }
        return published;
    }

    /** The same, and leaves a heartbeat if one is due. */
    synchronized boolean publish(Soundings soundings) {
        boolean published = publish();
        Pulse pulse = soundings.beat(handled, caughtUp);
        if (pulse != null) {
            enter();
            destinations.forEach(destination -> destination.pulse(pulse));
            broken = false;
        }
        return published;
    }

    synchronized Synced sync() {
        publish();
        enter();
        List<Checkpoint.Output> outputs =
                destinations.stream().map(Destination::sync).toList();
        broken = false;
        return new Synced(handled, outputs);
    }

    /** Takes nothing more from the capture. Returns whether the trails can still be synced. */
    synchronized boolean stop() {
        stopped = true;
        if (broken) {
            return false;
        }
        enter();
        destinations.forEach(Destination::abandon);
        broken = false;
        return true;
    }

    private void enterAdding() {
        if (stopped) {
            throw new CancellationException();
        }
        enter();
    }

    /** Each step clears {@code broken} again once it has succeeded. */
    private void enter() {
        if (broken) {
            throw new CancellationException();
        }
        broken = true;
    }
}
