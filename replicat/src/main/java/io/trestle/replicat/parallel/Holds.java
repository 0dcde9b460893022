package io.trestle.replicat.parallel;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Knows which key values the uncommitted batches hold, by their hashes.
 *
 * <p>A value has the stamp of its last holder: twice the batch's number, and one more for a change that does not wait.
 * So exactly the stamps from the oldest uncommitted batch's to the open batch's even one make a change wait. They may
 * wrap round.
 */
final class Holds {
    /** In place of a fingerprint. */
    static final long UNKNOWN = 0;

    /** The values of one key. */
    static final class Domain {
        private final long salt;
        private int some;
        private int all;

        /** The last batch in which a change that waits has taken a value. */
        private int takenLate;

        Domain(long salt) {
            this.salt = salt;
        }
    }

    // Values are noted in the newer. The older is emptied, and they change places, once all that it has is committed.
    private Holders newer = new Holders();
    private Holders older = new Holders();
    private int newerSince = 2;

    private int open = 2;
    private int oldest = 2;
    private long granted;

    // What the change in hand asks for.
    private Domain[] domains = new Domain[8];
    private long[] values = new long[8];
    private final List<Domain> taking = new ArrayList<>();
    private int asked;
    private boolean waits;

    /** Opens the next batch, and gives its stamp. */
    int nextBatch() {
        open += 2;
        granted = 0;
        return open;
    }

    /** All batches before the one with this stamp are committed. Call it before the open batch has any change. */
    void committedBefore(int stamp) {
        oldest = stamp;
        if (oldest - newerSince >= 0) {
            Holders emptied = older;
            emptied.clear();
            older = newer;
            newer = emptied;
            newerSince = open;
        }
    }

    /**
     * The change in hand holds a value of one domain, and must follow whatever has it in another, or the same.
     *
     * @param value may be {@link KeyHash#ANY}
     */
    void ask(Domain own, Domain rival, long value) {
        waits = waits || (value == KeyHash.ANY ? binds(rival.some) : binds(rival.all) || isHeld(hash(rival, value)));
        if (asked == values.length) {
            domains = Arrays.copyOf(domains, 2 * asked);
            values = Arrays.copyOf(values, 2 * asked);
        }
        domains[asked] = own;
        values[asked++] = value;
    }

    /** The change in hand may take some value of a unique key. */
    void take(Domain domain) {
        taking.add(domain);
    }

    /**
     * It may give one up. The target keeps that from any other batch. In the same batch, an earlier change that waits
     * would find it free though it was not, and no error would show.
     */
    void giveUp(Domain domain) {
        waits |= domain.takenLate == open;
    }

    /** The change in hand waits whatever it asks for. */
    void delay() {
        waits = true;
    }

    /** The fingerprint that the last holder of a value has left, if that is uncommitted. */
    long fingerprint(Domain domain, long value) {
        long hash = hash(domain, value);
        Holders holders = newer.has(newer.find(hash)) ? newer : older;
        int at = holders.find(hash);
        return holders.has(at) && binds(holders.stamp(at) & ~1) ? holders.fingerprint(at) : UNKNOWN;
    }

    /** Gives the change in hand all that it has asked for, and tells whether it must wait. */
    boolean grant(long fingerprint) {
        for (int i = 0; i < asked; i++) {
            Domain domain = domains[i];
            domain.some = stamp(binds(domain.some));
            if (values[i] == KeyHash.ANY) {
                domain.all = stamp(binds(domain.all));
            } else {
                long hash = hash(domain, values[i]);
                newer.put(hash, stamp(isHeld(hash)), fingerprint);
            }
        }
        if (waits) {
            taking.forEach(domain -> domain.takenLate = open);
        }
        taking.clear();
        boolean late = waits;
        granted += asked;
        asked = 0;
        waits = false;
        return late;
    }

    /** No batch but the open one is uncommitted. */
    void rest() {
        if (granted == 0 && (newer.hasGrown() || older.hasGrown())) {
            newer = new Holders();
            older = new Holders();
        }
    }

    /** How many values the open batch has been given. */
    long granted() {
        return granted;
    }

    boolean binds(int stamp) {
        return Integer.compareUnsigned(stamp - oldest, open - oldest) <= 0;
    }

    private boolean isHeld(long hash) {
        int at = newer.find(hash);
        if (newer.has(at)) {
            return binds(newer.stamp(at));
        }
        at = older.find(hash);
        return older.has(at) && binds(older.stamp(at));
    }

    /** Holders that don't exclude each other share a stamp, which must go on binding for the earlier. */
    private int stamp(boolean held) {
        return waits || held ? open : open + 1;
    }

    private static long hash(Domain domain, long value) {
        return KeyHash.mix(value + domain.salt) | 1;
    }
}
