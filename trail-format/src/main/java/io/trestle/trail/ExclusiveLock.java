package io.trestle.trail;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A lock on a file, against other processes and this one, that ends with its holder however that dies. */
public final class ExclusiveLock implements AutoCloseable {
    // Closing any channel to a file drops this process's lock on it, so a file that we hold is never opened twice.
    private static final Set<Path> HELD = new HashSet<>();
    private static final long OWNER_BYTE = 0;
    private static final long SIGN_BYTE = 1;

    private final Path file;
    private final FileChannel channel;

    private ExclusiveLock(Path file, FileChannel channel) {
        this.file = file;
        this.channel = channel;
    }

    /** Null if somebody holds it. */
    public static synchronized @Nullable ExclusiveLock tryAcquire(Path file) {
        try {
            Path real = realPath(file);
            if (HELD.contains(real)) {
                return null;
            }
            FileChannel channel = Disk.openPrivate(real);
            try {
                if (channel.tryLock(OWNER_BYTE, 1, false) == null) {
                    return null;
                }
                // Those who only look take the second byte for a moment, and so never make a claim fail.
                while (channel.tryLock(SIGN_BYTE, 1, false) == null) {
                    LockSupport.parkNanos(100_000);
                }
                HELD.add(real);
                return new ExclusiveLock(real, channel);
            } finally {
                if (!HELD.contains(real)) {
                    channel.close();
                }
            }
        } catch (IOException e) {
            throw Disk.failure("lock", file, e);
        }
    }

    public static synchronized boolean isHeld(Path file) {
        try {
            if (HELD.contains(realPath(file))) {
                return true;
            }
            try (FileChannel channel = FileChannel.open(file)) {
                return channel.tryLock(SIGN_BYTE, 1, true) == null;
            }
        } catch (NoSuchFileException e) {
            return false;
        } catch (IOException e) {
            throw Disk.failure("read", file, e);
        }
    }

    @Override
    public void close() {
        synchronized (ExclusiveLock.class) {
            try {
                if (channel.isOpen()) {
                    HELD.remove(file);
                    channel.close();
                }
            } catch (IOException e) {
                throw Disk.failure("unlock", file, e);
            }
        }
    }

    private static Path realPath(Path file) throws IOException {
        return Objects.requireNonNull(file.toAbsolutePath().getParent())
                .toRealPath()
                .resolve(file.getFileName());
    }
}
