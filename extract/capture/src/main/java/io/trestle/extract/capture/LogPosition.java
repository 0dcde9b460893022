package io.trestle.extract.capture;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A place in a source's log, before which every commit has been handled. Its bytes, compared unsigned, order it. */
public final class LogPosition implements Comparable<LogPosition> {
    private final byte[] bytes;

    /** Takes over the array. An empty one is before every other position. */
    public LogPosition(byte[] bytes) {
        this.bytes = bytes;
    }

    public static LogPosition of(long number) {
        return new LogPosition(ByteBuffer.allocate(Long.BYTES).putLong(number).array());
    }

    /** The number that {@link #of} was given. */
    public long number() {
        return ByteBuffer.wrap(bytes).getLong();
    }

    /** Not a copy. */
    public byte[] bytes() {
        return bytes;
    }

    public boolean isBefore(LogPosition other) {
        return compareTo(other) < 0;
    }

    public LogPosition orLater(LogPosition other) {
        return isBefore(other) ? other : this;
    }

    @Override
    public int compareTo(LogPosition other) {
        return Arrays.compareUnsigned(bytes, other.bytes);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof LogPosition position && compareTo(position) == 0;
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bytes);
    }
}
