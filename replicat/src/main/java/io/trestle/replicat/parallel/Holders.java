package io.trestle.replicat.parallel;

import java.util.Arrays;

/** A stamp and a fingerprint for each of some hashes, none of which is 0. Open addressing spares an object for each. */
final class Holders {
    /** About what an entry takes, with the room that is kept free. */
    static final int BYTES = 64;

    private static final int WIDTH = 3;
    private static final int SMALLEST = 1 << 10;

    private long[] entries = new long[WIDTH * SMALLEST];
    private int mask = SMALLEST - 1;
    private int size;

    /** Where a hash is, or belongs. Good until the next {@link #put}. */
    int find(long hash) {
        int place = (int) (hash >>> 32) & mask;
        while (entries[WIDTH * place] != hash && entries[WIDTH * place] != 0) {
            place = (place + 1) & mask;
        }
        return WIDTH * place;
    }

    boolean hasGrown() {
        return mask >= SMALLEST;
    }

    boolean has(int at) {
        return entries[at] != 0;
    }

    int stamp(int at) {
        return (int) entries[at + 1];
    }

    long fingerprint(int at) {
        return entries[at + 2];
    }

    void put(long hash, int stamp, long fingerprint) {
        int at = find(hash);
        size += has(at) ? 0 : 1;
        entries[at] = hash;
        entries[at + 1] = stamp;
        entries[at + 2] = fingerprint;
        if (size > mask - mask / 3) {
            grow();
        }
    }

    /** Keeps its room, unless most of that went unused. */
    void clear() {
        if (size < mask / 8 && hasGrown()) {
            mask /= 2;
            entries = new long[WIDTH * (mask + 1)];
        } else if (size > 0) {
            Arrays.fill(entries, 0);
        }
        size = 0;
    }

    private void grow() {
        long[] old = entries;
        entries = new long[2 * old.length];
        mask = 2 * mask + 1;
        for (int from = 0; from < old.length; from += WIDTH) {
            if (old[from] != 0) {
                int at = find(old[from]);
                entries[at] = old[from];
                entries[at + 1] = old[from + 1];
                entries[at + 2] = old[from + 2];
            }
        }
    }
}
