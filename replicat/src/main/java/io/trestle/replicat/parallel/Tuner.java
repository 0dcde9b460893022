package io.trestle.replicat.parallel;

import java.time.Duration;

/**
 * Finds the number of connections that applies a backlog fastest, by trying. More are kept only if they are clearly
 * faster, and fewer unless they are clearly slower. Trials grow rarer while they change nothing. Times are in nanoseconds.
 */
public final class Tuner implements Width {
    private static final double CLEARLY = 1.25;

    /** More connections can't help unless those in use are at work for this much of the time. */
    private static final double BUSY = 0.6;

    /** A backlog that one connection takes at this rate is mostly gone before a trial could pay for itself. */
    private static final double FAST = 50_000 / 1e9;

    private static final int FIRST_STEP = 4;
    private static final long MEASURE = Duration.ofMillis(1500).toNanos();
    private static final long SHORTEST_REST = Duration.ofSeconds(20).toNanos();
    private static final long LONGEST_REST = Duration.ofMinutes(10).toNanos();

    private int least;
    private int most;
    private int width;
    private int proven;
    private double provenRate;
    private boolean downwards;
    private boolean patient = true;
    private long restsUntil;
    private long rest = SHORTEST_REST;

    // The measurement that is under way.
    private int batches;
    private long began;
    private long changes;
    private long worked;

    public Tuner(int least, int most, long now) {
        this.least = least;
        this.most = most;
        width = least;
        proven = least;
        restsUntil = now;
    }

    @Override
    public int width() {
        return width;
    }

    @Override
    public boolean isAsked() {
        return true;
    }

    @Override
    public boolean isMeasuring(long now) {
        return least < most && now - restsUntil >= 0;
    }

    @Override
    public void restart() {
        batches = 0;
    }

    @Override
    public void failed(long now) {
        width = Math.min(width, proven);
        proven = width;
        downwards = true;
        restsUntil = now + SHORTEST_REST;
        restart();
    }

    @Override
    public void limit(int connections) {
        most = Math.min(most, connections);
        least = Math.min(least, most);
        width = Math.min(width, most);
        proven = Math.min(proven, most);
    }

    @Override
    public BatchSize batchSize() {
        return new BatchSize(BatchSize.FEWEST, Duration.ofSeconds(1), 20);
    }

    @Override
    public void committed(Effort batch, long now) {
        if (!isMeasuring(now)) {
            return;
        }
        // Batches commit in waves, so only whole waves are counted, and not the first.
        if (++batches <= width) {
            began = now;
            changes = 0;
            worked = 0;
            return;
        }
        changes += batch.changes();
        worked += batch.work();
        long time = now - began;
        if (batches % width == 0 && time >= MEASURE) {
            restart();
            judge((double) changes / time, (double) worked / time / width >= BUSY, now);
        }
    }

    private void judge(double rate, boolean busy, long now) {
        if (width == 1 && patient && rate > FAST) {
            patient = false;
            rest(now);
            return;
        }
        patient = false;
        if (width != proven) {
            if (downwards ? rate * CLEARLY < provenRate : rate < provenRate * CLEARLY) {
                width = proven;
                rest(now);
                return;
            }
            rest = SHORTEST_REST;
        } else {
            downwards = width > least && (downwards || !busy || width == most);
        }
        proven = width;
        provenRate = rate;
        if (downwards) {
            width = Math.max(least, width <= FIRST_STEP ? 1 : width / 2);
        } else if (busy) {
            width = Math.min(most, Math.max(FIRST_STEP, 2 * width));
        }
        if (width == proven) {
            rest(now);
        }
    }

    private void rest(long now) {
        downwards = !downwards;
        restsUntil = now + rest;
        rest = Math.min(LONGEST_REST, 2 * rest);
    }
}
