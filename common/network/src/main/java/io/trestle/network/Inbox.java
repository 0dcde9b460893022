package io.trestle.network;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Where the network thread meets the thread that uses a connection: the frames that have arrived, and after them the
 * reason why no more will. Thread-safe.
 */
final class Inbox {
    private static final int FULL_BYTES = 4 << 20;
    private static final int BYTES_PER_FRAME = 96;

    private final Deque<Frame> frames = new ArrayDeque<>();
    private final Consumer<Boolean> reading;
    private long bytes;
    private boolean paused;
    private volatile @Nullable RuntimeException end;

    /** @param reading told to stop reading the socket when the inbox is full, and to go on when it is half empty */
    Inbox(Consumer<Boolean> reading) {
        this.reading = reading;
    }

    /** Wakes nobody: {@link #wake} follows once all that has arrived is added. */
    synchronized void add(Frame frame) {
        frames.add(frame);
        bytes += frame.length() + BYTES_PER_FRAME;
        if (!paused && bytes >= FULL_BYTES) {
            paused = true;
            reading.accept(false);
        }
    }

    synchronized void wake() {
        notifyAll();
    }

    /** Only the first reason counts; false for a later one. */
    synchronized boolean end(RuntimeException reason) {
        if (end != null) {
            return false;
        }
        end = reason;
        notifyAll();
        return true;
    }

    boolean hasEnded() {
        return end != null;
    }

    synchronized void discard() {
        frames.clear();
        bytes = 0;
    }

    /** The next frame, or null when the time is up. Throws the reason for the end once all frames are taken. */
    synchronized @Nullable Frame poll(long nanos) throws InterruptedException {
        long began = System.nanoTime();
        while (frames.isEmpty()) {
            throwIfEnded();
            long left = nanos - (System.nanoTime() - began);
            if (left <= 0) {
                return null;
            }
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
        Frame frame = frames.remove();
        bytes -= frame.length() + BYTES_PER_FRAME;
        if (paused && bytes <= FULL_BYTES / 2) {
            paused = false;
            reading.accept(true);
        }
        return frame;
    }

    /** Waits for a condition whose changes are followed by {@link #wake}. Throws the reason for the end at once. */
    synchronized void await(BooleanSupplier condition) throws InterruptedException {
        throwIfEnded();
        while (!condition.getAsBoolean()) {
            wait();
            throwIfEnded();
        }
    }

    private void throwIfEnded() {
        RuntimeException reason = end;
        if (reason != null) {
            throw reason;
        }
    }
}
