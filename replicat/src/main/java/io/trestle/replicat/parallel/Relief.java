package io.trestle.replicat.parallel;

import java.time.Duration;

/**
 * The width of a Replicat that is not parallel: two while a backlog waits mostly for the target, and few of its changes
 * wait for each other. It makes no trials, since a backlog is often over before one could tell.
 */
public final class Relief implements Width {
    /** The target takes so many times as long as the reading before a second connection comes, and goes again. */
    private static final int COMES = 8;

    private static final int GOES = 4;

    private static final long LOOK_ALONE = Duration.ofMillis(500).toNanos();
    private static final long LOOK_TOGETHER = Duration.ofSeconds(4).toNanos();
    private static final long REST = Duration.ofMinutes(1).toNanos();

    /** Fewer changes than this that take so long have waited for something else, such as a lock. */
    private static final long BACKLOG = 10_000;

    private int width = 1;
    private int most = 2;
    private long restsUntil;

    // Of the batches since the last decision.
    private long changes;
    private long waited;
    private long reading;
    private long work;

    public Relief(long now) {
        restsUntil = now;
    }

    @Override
    public int width() {
        return width;
    }

    @Override
    public boolean isAsked() {
        return false;
    }

    @Override
    public boolean isMeasuring(long now) {
        return false;
    }

    @Override
    public void committed(Effort batch, long now) {
        changes += batch.changes();
        waited += batch.waited();
        reading += batch.reading();
        work += batch.work();
        if (changes < BACKLOG || work < (width == 1 ? LOOK_ALONE : LOOK_TOGETHER)) {
            return;
        }
        boolean entangled = 3 * waited > changes;
        if (width == 1) {
            width = work >= COMES * reading && !entangled && now - restsUntil >= 0 ? most : 1;
        } else if (entangled) {
            failed(now);
        } else if (work < GOES * reading) {
            width = 1;
        }
        restart();
    }

    @Override
    public void restart() {
        changes = 0;
        waited = 0;
        reading = 0;
        work = 0;
    }

    @Override
    public void caughtUp() {
        width = 1;
        restart();
    }

    @Override
    public void failed(long now) {
        restsUntil = now + REST;
        caughtUp();
    }

    @Override
    public void limit(int connections) {
        most = Math.min(most, connections);
        width = Math.min(width, most);
    }

    @Override
    public BatchSize batchSize() {
        return new BatchSize(2 * BACKLOG, Duration.ofMillis(250), 2);
    }
}
