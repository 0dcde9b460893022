package io.trestle.trail;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Reads the header and the blocks of one trail file. */
final class TrailFile implements AutoCloseable {
    private static final int HEADER_TRIES = 50;

    private final Trail trail;
    private final long sequence;
    private final Path path;
    private final FileChannel channel;
    private final ByteBuffer window = ByteBuffer.allocate(32 << 10).limit(0);
    private long windowStart;

    private TrailFile(Trail trail, long sequence, Path path, FileChannel channel) {
        this.trail = trail;
        this.sequence = sequence;
        this.path = path;
        this.channel = channel;
    }

    /** Null if there is no such file. */
    static @Nullable TrailFile open(Trail trail, long sequence) {
        Path path = trail.file(sequence);
        try {
            return new TrailFile(trail, sequence, path, FileChannel.open(path));
        } catch (NoSuchFileException e) {
            return null;
        } catch (IOException e) {
            throw Disk.failure("read", path, e);
        }
    }

    /** The header as it is now. A read can overlap the writer's update, so only a lasting mismatch is damage. */
    FileHeader header() {
        for (int tries = 1; ; tries++) {
            ByteBuffer bytes = ByteBuffer.allocate(FileHeader.MAX_LENGTH);
            read(bytes, 0);
            try {
                FileHeader header = FileHeader.decode(Arrays.copyOf(bytes.array(), bytes.position()), path);
                if (header.sequence() != sequence) {
                    throw trail.damaged(sequence, 0, "it was written as sequence " + header.sequence());
                }
                return header;
            } catch (Malformed e) {
                if (tries == HEADER_TRIES) {
                    throw trail.damaged(sequence, 0, String.valueOf(e.getMessage()));
                }
                LockSupport.parkNanos(tries * 100_000L);
            }
        }
    }

    /** The block at an RBA. No byte from {@code limit} on is read, or kept for later. */
    Block block(long rba, long limit) {
        if (rba < windowStart || rba + Block.HEADER > windowStart + window.limit()) {
            windowStart = rba;
            window.clear().limit((int) Math.min(window.capacity(), Math.max(0, limit - rba)));
            read(window, rba);
            window.flip();
            if (window.limit() < Block.HEADER) {
                throw new Malformed("the file ends early");
            }
        }
        int offset = (int) (rba - windowStart);
        int length = window.getInt(offset);
        if (length < Block.HEADER || length > Block.MAX_LENGTH || length > limit - rba) {
            throw new Malformed("impossible block length");
        }
        int buffered = Math.min(length, window.limit() - offset);
        ByteBuffer bytes = ByteBuffer.allocate(length).put(window.array(), offset, buffered);
        read(bytes, rba + buffered);
        if (bytes.hasRemaining()) {
            throw new Malformed("the file ends early");
        }
        return Block.verify(bytes.array());
    }

    long size() {
        try {
            return channel.size();
        } catch (IOException e) {
            throw Disk.failure("read", path, e);
        }
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw Disk.failure("close", path, e);
        }
    }

    /** Fills the buffer, or stops at the end of the file. */
    private void read(ByteBuffer into, long from) {
        try {
            long next = from;
            for (int got = 0; got >= 0 && into.hasRemaining(); next += got) {
                got = channel.read(into, next);
            }
        } catch (IOException e) {
            throw Disk.failure("read", path, e);
        }
    }
}
