package io.trestle.replicat;

import io.trestle.model.Event;
import io.trestle.model.Operation;
import io.trestle.model.Provenance;
import io.trestle.replicat.site.Way;
import io.trestle.trail.TrailReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Groups source transactions into batches. A transaction's changes wait here until its commit has been read, so a
 * batch can be committed at any time. One that outgrows a batch is streamed, in a target transaction of its own.
 */
final class Grouping {
    private static final long FIRST_BATCH_BYTES = 1 << 20;

    /** Inserts gain nothing from a large batch, and a small one is gone before the collector would have to copy it. */
    private static final long INSERT_BYTES = 6 << 20;

    /** With less than this for each table, planning the statements costs the target as much as their rows do. */
    private static final long THIN_BYTES = 128 << 10;

    /** The statements of so few tables stay prepared. */
    private static final int FEW_TABLES = 8;

    /** An error that concerns a whole transaction has its batch read again. */
    private static final long CAREFUL_CHANGES = 10_000;

    /** How often the checkpoint moves while nothing in the trail is mapped. */
    private static final Duration UNMAPPED_CHECKPOINT = Duration.ofSeconds(2);

    private final Applier applier;
    private final Retry retry;
    private final long mostBytes;
    private final long mostThinBytes;
    private final long mostChanges;
    private final List<Route> routes = new ArrayList<>();
    private final List<Event.Change> waiting = new ArrayList<>();
    private final List<Event.Change> sources = new ArrayList<>();
    private final List<Work> careful = new ArrayList<>();
    private Event.@Nullable Begin opened;
    private @Nullable Way way;
    private Batch batch;
    private long fullBytes;
    private long waitingBytes;
    private boolean streaming;
    private boolean onlyInserts = true;
    private long committedAt = System.nanoTime() - UNMAPPED_CHECKPOINT.toNanos();

    Grouping(Applier applier, Retry retry, Limits limits, long mostChanges) {
        this.applier = applier;
        this.retry = retry;
        // Changes that are yet to be judged are all kept, where folding would have let many go.
        int share = applier.arbitration() == null ? 1 : 2;
        mostBytes = limits.batchBytes() / share;
        mostThinBytes = limits.thinBytes() / share;
        this.mostChanges = mostChanges;
        fullBytes = Math.min(FIRST_BATCH_BYTES, mostBytes);
        batch = applier.batch(retry);
    }

    /** A source transaction begins, which has come by this way. */
    void open(Event.Begin begin, Way by) {
        opened = begin;
        way = by;
    }

    /** The mark for what is written of the open transaction outside a target transaction, as DDL may be. */
    Provenance provenance() {
        Event.Begin begin = Objects.requireNonNull(opened);
        return Objects.requireNonNull(way).mark(begin, begin);
    }

    /**
     * @param source the trail's change that it was made of
     * @param bytes the memory that keeping the change holds, beyond what earlier ones do
     */
    void add(Route route, Event.Change change, Event.Change source, long bytes) {
        if (applier.needsSources()) {
            sources.add(source);
        }
        routes.add(route);
        waiting.add(change);
        waitingBytes += bytes;
        onlyInserts &= change.operation() == Operation.INSERT;
        // Consecutive truncates must stay together.
        if ((isFull(waitingBytes, mostBytes) || isPieceDue()) && change.operation() != Operation.TRUNCATE) {
            stream();
        }
    }

    /** The same for a pass that goes with care. */
    void add(Work work, long bytes) {
        careful.add(work);
        waitingBytes += bytes;
        onlyInserts = false;
        if (waitingBytes >= mostBytes && !(work instanceof Item item && item.truncates())) {
            stream();
        }
    }

    /**
     * Commits the open transaction so far, by itself.
     *
     * @param done how many of its changes that covers
     */
    void commitPart(long done) {
        if (!streaming && batch.transactions() > 0) {
            dispatch(true);
        }
        // DDL that commits by itself follows a part with no changes, which must still note how far its route has come.
        batch.from(Objects.requireNonNull(opened), Objects.requireNonNull(way));
        moveWaiting();
        batch.endPart(done);
        dispatch(true);
    }

    /** @param atOnce whether it is to end its batch */
    void commit(Event.Begin begin, TrailReader.Bookmark end, boolean atOnce) {
        if (isWaiting() && batch.way() != null && !batch.way().equals(way)) {
            dispatch(true);
        }
        moveWaiting();
        batch.endTransaction(begin, end, streaming);
        if (streaming
                || atOnce
                || isBatchFull()
                || batch.changes() >= (batch.careFor() == null ? mostChanges : Math.min(mostChanges, CAREFUL_CHANGES))
                || batch.transactions() >= retry.mostTransactions()) {
            // Starting small gets the target going at once; from then on it need never wait.
            fullBytes = Math.min((isThin() ? 4 : 2) * fullBytes, mostThinBytes);
            dispatch(true);
        } else if (batch.transactions() % 1024 == 0 && !applier.isBusy() && isCheckpointDue()) {
            dispatch(true);
        }
    }

    /** Applies all that has been added, and leaves the open transaction open on the target, by itself. */
    void applyNow() {
        commitEarlier();
        streaming = true;
        moveWaiting();
        applier.apply(batch, false);
    }

    /** Returns once the transactions before the open one are committed. */
    void commitEarlier() {
        if (!streaming && batch.transactions() > 0) {
            dispatch(false);
        }
        applier.await();
    }

    Applier applier() {
        return applier;
    }

    /** Drops the open transaction, and undoes what was applied of it. */
    void abandon() {
        dropWaiting();
        if (streaming) {
            applier.rollback();
            startBatch();
        }
    }

    /**
     * Nothing more can be read for now. True if that took time, so that there may be more by now.
     *
     * @param atEnd whether that is because all that is published has been read
     */
    boolean flush(boolean atEnd) {
        if (applier.isBusy()) {
            if (!streaming && batch.changes() > 0 && applier.hasRoom()) {
                dispatch(true);
            } else {
                applier.awaitOldest();
            }
            return true;
        }
        if (streaming) {
            return false;
        }
        if (batch.transactions() > 0 && (batch.changes() > 0 || isCheckpointDue())) {
            dispatch(false);
            return true;
        }
        idle(atEnd);
        return false;
    }

    void idle(boolean atEnd) {
        applier.idle(atEnd);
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

    private boolean isBatchFull() {
        return batch.bytes() >= fullBytes || (isFull(batch.bytes(), mostBytes) && !isThin()) || applier.isFull(batch);
    }

    private boolean isThin() {
        return batch.bytes() < THIN_BYTES * batch.tables() && batch.tables() > FEW_TABLES;
    }

    private boolean isFull(long bytes, long limit) {
        return bytes >= limit || (onlyInserts && bytes >= INSERT_BYTES);
    }

    /** The target need not stand still while a large transaction is read. */
    private boolean isPieceDue() {
        return waitingBytes >= INSERT_BYTES && waiting.size() % 1024 == 0 && !applier.isBusy();
    }

    private boolean isCheckpointDue() {
        return System.nanoTime() - committedAt >= UNMAPPED_CHECKPOINT.toNanos();
    }

    private void stream() {
        if (!streaming && batch.transactions() > 0) {
            dispatch(true);
        }
        streaming = true;
        // While a row that is larger than a batch is on its way, no other is read.
        boolean inBackground = waitingBytes < 2 * mostBytes;
        moveWaiting();
        onlyInserts = true;
        applier.apply(batch, inBackground);
    }

    private boolean isWaiting() {
        return !waiting.isEmpty() || !careful.isEmpty();
    }

    private void moveWaiting() {
        if (streaming || isWaiting()) {
            batch.from(Objects.requireNonNull(opened), Objects.requireNonNull(way));
        }
        if (streaming) {
            batch.keepWhole();
        }
        batch.hold(waitingBytes);
        batch.add(routes, waiting, sources);
        if (!careful.isEmpty()) {
            batch.add(careful);
        }
        dropWaiting();
    }

    private void dropWaiting() {
        routes.clear();
        waiting.clear();
        sources.clear();
        careful.clear();
        waitingBytes = 0;
    }

    private void dispatch(boolean inBackground) {
        retry.tried(batch.transactions(), batch.changes());
        applier.commit(batch, inBackground);
        committedAt = System.nanoTime();
        startBatch();
    }

    private void startBatch() {
        batch = applier.batch(retry);
        streaming = false;
        onlyInserts = true;
    }
}
