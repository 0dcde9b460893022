package io.trestle.replicat;

import io.trestle.database.target.Rejected;
import io.trestle.model.Event;
import io.trestle.model.Operation;
import io.trestle.trail.TrailReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Supplier;

/**
 * Groups source transactions into batches. A transaction's changes wait here until its commit has been read, so a
 * batch can be committed at any time. One that outgrows a batch is streamed, in a target transaction of its own.
 */
final class Grouping {
    private static final long FIRST_BATCH_BYTES = 1 << 20;

    /** Inserts gain nothing from a large batch, and a small one is gone before the collector would have to copy it. */
    private static final long INSERT_BYTES = 6 << 20;

    /** How often the checkpoint moves while nothing in the trail is mapped. */
    private static final Duration UNMAPPED_CHECKPOINT = Duration.ofSeconds(2);

    private final Applier applier;
    private final Retry retry;
    private final long mostBytes;
    private final long mostChanges;
    private final List<Route> routes = new ArrayList<>();
    private final List<Event.Change> waiting = new ArrayList<>();
    private Batch batch;
    private long batchBytes;
    private long fullBytes;
    private long waitingBytes;
    private long given;
    private boolean streaming;
    private boolean onlyInserts = true;
    private long committedAt = System.nanoTime() - UNMAPPED_CHECKPOINT.toNanos();
    private String truncate = "";

    Grouping(Applier applier, Retry retry, Limits limits, OptionalInt groupTransOps) {
        this.applier = applier;
        this.retry = retry;
        mostBytes = limits.batchBytes();
        mostChanges = groupTransOps.orElse(Integer.MAX_VALUE);
        fullBytes = Math.min(FIRST_BATCH_BYTES, mostBytes);
        batch = new Batch(retry.mode());
    }

    /** Whether the next change is to be given to {@link #addAlone}. */
    boolean isReplaying() {
        return given + waiting.size() >= retry.aloneFrom();
    }

    /** @param bytes the memory that keeping the change holds, beyond what earlier ones do */
    void add(Route route, Event.Change change, long bytes) {
        routes.add(route);
        waiting.add(change);
        waitingBytes += bytes;
        onlyInserts &= change.operation() == Operation.INSERT;
        // Consecutive truncates must stay together.
        if (isFull(waitingBytes, mostBytes) && change.operation() != Operation.TRUNCATE) {
            stream();
        }
    }

    /** Applies a change by itself, and abends, naming it as given, if the target refuses it. */
    void addAlone(Route route, Event.Change change, Supplier<String> name) {
        boolean isTruncate = change.operation() == Operation.TRUNCATE;
        if (!isTruncate || truncate.isEmpty()) {
            catchUp();
        }
        if (isTruncate) {
            truncate = truncate.isEmpty() ? name.get() : truncate;
            add(route, change, 0);
            return;
        }
        blaming(name, () -> applier.applyAlone(route.table(), change, given));
        batch.note(route, change.operation());
        given++;
    }

    /** @param name for a transaction that is refused as a whole, by a deferred constraint */
    void commit(Event.Begin begin, TrailReader.Bookmark end, Supplier<String> name) {
        if (retry.aloneFrom() < Long.MAX_VALUE) {
            catchUp();
            batch.endTransaction(begin, end, true);
            blaming(name, () -> dispatch(false));
            retry.cleared();
            return;
        }
        batchBytes += waitingBytes;
        moveWaiting();
        batch.endTransaction(begin, end, streaming);
        if (streaming
                || isFull(batchBytes, fullBytes)
                || batch.changes() >= mostChanges
                || batch.transactions() >= retry.mostTransactions()) {
            // Starting small gets the target going at once; from then on it need never wait.
            fullBytes = Math.min(2 * fullBytes, mostBytes);
            dispatch(true);
        } else if (batch.transactions() % 1024 == 0 && !applier.isBusy() && isCheckpointDue()) {
            dispatch(true);
        }
    }

    /** Drops the open transaction, and undoes what was applied of it. */
    void abandon() {
        routes.clear();
        waiting.clear();
        waitingBytes = 0;
        truncate = "";
        if (streaming) {
            applier.rollback();
            startBatch();
        }
    }

    /** All that is published has been read. True if that took time, so that there may be more by now. */
    boolean flush() {
        if (applier.isBusy()) {
            applier.await();
            return true;
        }
        if (streaming) {
            return false;
        }
        if (batch.transactions() > 0 && (batch.changes() > 0 || isCheckpointDue())) {
            dispatch(false);
            return true;
        }
        idle();
        return false;
    }

    void idle() {
        applier.idle();
    }

    /** Whether a target transaction is open and needs more of the trail. */
    boolean isStreaming() {
        return streaming;
    }

    /** Commits the whole transactions that have been read, unless the target has failed, and drops the rest. */
    void finish() {
        if (applier.hasFailed()) {
            return;
        }
        abandon();
        if (batch.transactions() > 0) {
            dispatch(false);
        }
        applier.await();
    }

    private boolean isFull(long bytes, long limit) {
        return bytes >= limit || (onlyInserts && bytes >= INSERT_BYTES);
    }

    private boolean isCheckpointDue() {
        return System.nanoTime() - committedAt >= UNMAPPED_CHECKPOINT.toNanos();
    }

    /** Opens the target transaction if need be, and has it take all that waits. */
    private void catchUp() {
        if (!truncate.isEmpty()) {
            String name = truncate;
            truncate = "";
            blaming(() -> name, () -> {
                stream();
                applier.await();
            });
        } else if (!streaming || !waiting.isEmpty()) {
            stream();
        }
        applier.await();
    }

    private void stream() {
        if (!streaming && batch.transactions() > 0) {
            dispatch(true);
        }
        streaming = true;
        long first = given;
        given += waiting.size();
        // While a row that is larger than a batch is on its way, no other is read.
        boolean inBackground = waitingBytes < 2 * mostBytes;
        moveWaiting();
        onlyInserts = true;
        applier.apply(batch, first, inBackground);
    }

    private void moveWaiting() {
        for (int i = 0; i < waiting.size(); i++) {
            batch.add(routes.get(i), waiting.get(i));
        }
        routes.clear();
        waiting.clear();
        waitingBytes = 0;
    }

    private void dispatch(boolean inBackground) {
        retry.tried(batch.transactions());
        applier.commit(batch, given, inBackground);
        committedAt = System.nanoTime();
        startBatch();
    }

    private void startBatch() {
        batch = new Batch(retry.mode());
        batchBytes = 0;
        given = 0;
        streaming = false;
        onlyInserts = true;
    }

    private static void blaming(Supplier<String> name, Runnable work) {
        try {
            work.run();
        } catch (Rejected refusal) {
            throw refusal.isPassing() ? refusal : Describe.failure(name.get(), refusal);
        }
    }
}
