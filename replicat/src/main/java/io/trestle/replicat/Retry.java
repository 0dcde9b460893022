package io.trestle.replicat;

import io.trestle.database.target.Rejected;
import io.trestle.model.Unavailable;
import io.trestle.replicat.fold.Folder;
import java.time.Duration;

/**
 * How to go on after the target has refused a batch. The transactions in it are tried again half at a time, which
 * commits the good ones, until the one that fails is alone. That is then applied change by change, and if one is still
 * refused, it is to blame.
 */
final class Retry {
    private static final Duration CAUTION = Duration.ofMinutes(1);
    private static final Duration PAUSE = Duration.ofMillis(20);
    private static final int PATIENCE = 10;

    private final boolean folding;
    private int suspects;
    private long aloneFrom = Long.MAX_VALUE;
    private long cautiousUntil = System.nanoTime();
    private int passingFailures;

    Retry(boolean folding) {
        this.folding = folding;
    }

    /** Gives how long to wait before the next pass. */
    Duration after(Rejected refusal, Applier.Attempt failed) {
        suspects = failed.transactions();
        if (!refusal.isPassing()) {
            cautiousUntil = System.nanoTime() + CAUTION.toNanos();
            aloneFrom = suspects == 1 ? Math.min(aloneFrom, failed.firstChange()) : Long.MAX_VALUE;
            return Duration.ZERO;
        }
        if (suspects == 1 && ++passingFailures > PATIENCE) {
            throw new Unavailable("APPLY-019", "the target to take a transaction: " + refusal.getMessage(), refusal);
        }
        return PAUSE.multipliedBy(passingFailures);
    }

    /** Call it for each batch that is handed to the target. */
    void tried(int transactions) {
        passingFailures = suspects == 0 ? 0 : passingFailures;
        suspects = Math.max(0, suspects - transactions);
    }

    /** Call it once the transaction that was applied change by change has committed. */
    void cleared() {
        aloneFrom = Long.MAX_VALUE;
    }

    int mostTransactions() {
        return suspects == 0 ? Integer.MAX_VALUE : Math.max(1, suspects / 2);
    }

    /** From which change on the next transaction is applied change by change. */
    long aloneFrom() {
        return aloneFrom;
    }

    Folder.Mode mode() {
        if (!folding) {
            return Folder.Mode.NONE;
        }
        return cautiousUntil - System.nanoTime() > 0 ? Folder.Mode.CAUTIOUS : Folder.Mode.FULL;
    }
}
