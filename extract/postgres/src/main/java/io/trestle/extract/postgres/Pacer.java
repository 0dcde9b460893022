package io.trestle.extract.postgres;

import java.util.concurrent.locks.LockSupport;

/**
 * Stays a little behind the sender during a backlog. PostgreSQL sends each message by itself; to a reader that keeps
 * up, each costs it a packet and a wake-up, several times the cost of decoding. While we don't read, the kernel joins
 * the messages into large packets.
 */
final class Pacer {
    private static final long LONGEST_PAUSE_MICROS = 40_000;
    private static final long SHORTEST_PAUSE_MICROS = 1_000;

    /** About half of what socket buffers hold by default; with more per pause the sender would have to wait. */
    private static final long BYTES_PER_PAUSE = 2 << 20;

    private static final int MESSAGES_PER_LOOK = 64;

    private long pauseMicros = LONGEST_PAUSE_MICROS;
    private long bytes;
    private int messages;

    /** The least that our clock has been ahead of a message's send time: clock offset plus the link's delay. */
    private long quickest = Long.MAX_VALUE;

    /** Called for each message of a backlog, with its send time by the server's clock. */
    void received(int length, long sentMicros) {
        bytes += length;
        if (++messages % MESSAGES_PER_LOOK != 0) {
            return;
        }
        long age = System.nanoTime() / 1000 - sentMicros;
        quickest = Math.min(quickest, age);
        if (age - quickest < pauseMicros / 8) {
            long fitted = pauseMicros * BYTES_PER_PAUSE / bytes;
            pauseMicros = Math.max(SHORTEST_PAUSE_MICROS, Math.min(LONGEST_PAUSE_MICROS, fitted));
            bytes = 0;
            LockSupport.parkNanos(pauseMicros * 1000);
        } else if (messages % (1024 * MESSAGES_PER_LOOK) == 0) {
            // Forgets slowly, since the two clocks drift.
            quickest += 100;
        }
    }
}
