package io.trestle.replicat;

import java.time.Duration;

/**
 * How much a Replicat holds, and for how long.
 *
 * @param batchBytes the memory of a full batch. One is being applied, one is being folded, and the open source
 *     transaction may have as much again
 * @param patience how long a target transaction waits, with its locks, for the rest of its source transaction
 */
record Limits(long batchBytes, Duration patience) {
    private static final long LARGEST_BATCH = 64 << 20;

    static Limits forHeap(long heapBytes) {
        return new Limits(Math.min(LARGEST_BATCH, heapBytes / 10), Duration.ofSeconds(5));
    }
}
