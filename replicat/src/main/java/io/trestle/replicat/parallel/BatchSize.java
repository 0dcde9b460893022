package io.trestle.replicat.parallel;

import java.time.Duration;

/**
 * How many changes a batch should have that is applied beside others. A small one has fewer that must wait, and a large
 * one spreads the cost of its commit and its tables. Times are in nanoseconds.
 */
public final class BatchSize {
    static final long FEWEST = 128;
    private static final long LONGEST = Duration.ofSeconds(10).toNanos();
    private static final long FOR_EACH_TABLE = Duration.ofMillis(10).toNanos();

    private final long shortest;
    private final int commits;
    private long changes;
    private long quickestCommit;

    /** @param commits they take turns, so there is time for about as many connections as this */
    BatchSize(long first, Duration shortest, int commits) {
        changes = first;
        this.shortest = shortest.toNanos();
        this.commits = commits;
    }

    public long changes() {
        return changes;
    }

    /** A batch has kept the others waiting for this long. */
    public void tookTurn(long time) {
        quickestCommit = quickestCommit == 0 ? time : Math.min(quickestCommit, time);
    }

    /** Takes how long a batch has kept its connection at work, and tells whether later ones will be far larger. */
    public boolean learn(long applied, int tables, long work) {
        double aim = Math.min(LONGEST, Math.max(shortest, commits * quickestCommit)) + FOR_EACH_TABLE * (double) tables;
        long fitting = (long) (applied * Math.min(8, aim / Math.max(1, work)));
        long was = changes;
        if (work < aim / 2) {
            changes = Math.max(changes, fitting);
        } else if (work > 2 * aim) {
            changes = Math.max(FEWEST, Math.min(changes, fitting));
        }
        return changes >= 2 * was;
    }
}
