package io.trestle.replicat;

import io.trestle.database.target.CheckpointRow;
import io.trestle.database.target.Rejected;
import io.trestle.database.target.Step;
import io.trestle.database.target.Target;
import io.trestle.model.Abend;
import io.trestle.replicat.site.Crossroads;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * Applies batches over further connections, and commits them in order. Each moves the checkpoint last, when the one
 * before it has committed.
 *
 * <p>The crew never deals with trouble. When a batch fails, it and all later ones are rolled back, and the Replicat's
 * own connection goes on from the checkpoint for a while. That also ends a deadlock in which a batch waits for its turn
 * with a lock that an earlier one needs, which the target can't see: the crew waits for a lock for only a second.
 *
 * <p>Only the thread that reads the trail calls it.
 */
final class Crew implements AutoCloseable {
    private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(2);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);
    private static final Duration FORGIVEN = Duration.ofMinutes(1);
    private static final String LOCKED = "APPLY-018";
    private static final String FENCED = "APPLY-022";

    private static final class Job {
        private final Batch batch;
        private final Division division;
        private final CheckpointRow reached;
        private final boolean backlog;
        private CompletableFuture<?> done = CompletableFuture.completedFuture(null);
        private volatile boolean inTurn;

        Job(Batch batch, Division division, CheckpointRow reached, boolean backlog) {
            this.batch = batch;
            this.division = division;
            this.reached = reached;
            this.backlog = backlog;
        }
    }

    private final Scheme scheme;
    private final Sessions sessions;
    private final Ledger ledger;
    private final Crossroads crossroads;
    private final Teamwork.Counts counts;
    private final long mostBytes;
    private final Deque<Job> jobs = new ArrayDeque<>();
    private long resumesAt = System.nanoTime();
    private long pause = SHORTEST_PAUSE.toNanos();
    private boolean excused;

    /** @param mostBytes the memory of all its batches together */
    Crew(
            Scheme scheme,
            Sessions sessions,
            Ledger ledger,
            Crossroads crossroads,
            Teamwork.Counts counts,
            long mostBytes) {
        this.scheme = scheme;
        this.sessions = sessions;
        this.ledger = ledger;
        this.crossroads = crossroads;
        this.counts = counts;
        this.mostBytes = mostBytes;
    }

    /** For the next batch; null if that is for the Replicat's own connection. */
    @Nullable
    Division divide() {
        return isPaused() ? null : scheme.divide(jobs.isEmpty() ? null : jobs.getFirst().division);
    }

    boolean needsSources() {
        return scheme.needsSources();
    }

    boolean isFull(Batch batch) {
        return batch.changes() >= scheme.mostChanges() || batch.bytes() >= mostBytes / (scheme.width() + 1);
    }

    /**
     * Returns once a batch is on its way. The Replicat's own connection must have nothing open or under way.
     *
     * @param backlog whether there is more to read
     */
    void commit(Batch batch, Division division, boolean backlog) {
        List<List<Step>> shares = batch.takeShares();
        while (!jobs.isEmpty() && (!hasRoom() || bytes() + batch.bytes() > mostBytes)) {
            collect();
        }
        Job before = jobs.peekLast();
        CheckpointRow from = before == null ? ledger.row() : before.reached;
        CompletableFuture<?> turn = before == null ? CompletableFuture.completedFuture(null) : before.done;
        Job job = new Job(batch, division, Ledger.after(from, batch, from.discards()), backlog);
        List<Step> opening = batch.opening(from, job.reached, crossroads);
        job.done = sessions.start(own -> run(job, shares, opening, turn, own));
        jobs.addLast(job);
    }

    /** The Replicat's own connection has committed a batch. */
    void committedAlone(Batch batch, boolean backlog) {
        scheme.committed(batch, backlog && !isPaused());
    }

    boolean isBusy() {
        return !jobs.isEmpty();
    }

    boolean isOldestDone() {
        return isBusy() && jobs.getFirst().done.isDone();
    }

    boolean hasRoom() {
        return jobs.size() < scheme.width();
    }

    /** Waits for the oldest batch, which there must be. */
    void collect() {
        Job job = jobs.removeFirst();
        ledger.committing(job.batch);
        try {
            job.done.join();
        } catch (CompletionException e) {
            throw failed(job, e);
        }
        excused = false;
        counts.committed(job.batch);
        ledger.committed(job.batch, job.reached);
        scheme.committed(job.batch, job.backlog);
    }

    void recovered() {
        scheme.recovered();
    }

    void forgetTables() {
        scheme.forgetTables();
        sessions.forgetTables();
    }

    void idle() {
        sessions.closeUnused();
        if (!isBusy()) {
            scheme.idle();
        }
    }

    @Override
    public void close() {
        sessions.close();
    }

    private static void run(
            Job job, List<List<Step>> shares, List<Step> opening, CompletableFuture<?> turn, Target own) {
        List<Step> last = new ArrayList<>(opening);
        last.addAll(shares.get(shares.size() - 1));
        job.batch.timed(
                () -> job.division.runAhead(shares.subList(0, shares.size() - 1), (Step.Advance) opening.get(0), own));
        if (turn.handle((unused, failure) -> failure != null).join()) {
            throw Rejected.passing("an earlier batch has failed", null);
        }
        job.inTurn = true;
        job.batch.timed(() -> own.commit(last));
    }

    /** Later batches can't commit any more, and have let go of their locks when this returns. */
    private RuntimeException failed(Job job, CompletionException failure) {
        jobs.forEach(later -> later.done.handle((unused, alsoFailed) -> true).join());
        jobs.clear();
        scheme.rolledBack();
        if (!excused
                && failure.getCause() instanceof Rejected refusal
                && refusal.isPassing()
                && refusal.getCause() == null) {
            // Replicat's own finding, such as that a table was altered, which one connection would have made too.
            // Only that pauses between its tries and shows that it waits, so it takes over if this recurs at once.
            excused = true;
            return refusal;
        }
        counts.failed();
        scheme.failed();
        long now = System.nanoTime();
        pause = now - resumesAt > FORGIVEN.toNanos() ? SHORTEST_PAUSE.toNanos() : pause;
        resumesAt = now + pause;
        pause = Math.min(LONGEST_PAUSE.toNanos(), 2 * pause);
        if (!(failure.getCause() instanceof Abend cause)) {
            return failure;
        }
        boolean locked = cause.code().equals(LOCKED);
        // Whether a commit that got no answer has taken place, only a new connection can tell.
        if (cause.code().equals(FENCED) || (job.inTurn && !locked && !(cause instanceof Rejected))) {
            return cause;
        }
        String what = locked ? "a lock, which another of them may have held" : cause.getMessage();
        return Rejected.passing("several connections met trouble, so one goes on alone for a while: " + what, cause);
    }

    private boolean isPaused() {
        return System.nanoTime() - resumesAt < 0;
    }

    private long bytes() {
        return jobs.stream().mapToLong(job -> job.batch.bytes()).sum();
    }
}
