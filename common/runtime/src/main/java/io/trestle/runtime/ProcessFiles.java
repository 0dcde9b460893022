package io.trestle.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.trestle.runtime.ProcessStatus.State;
import io.trestle.trail.Disk;
import io.trestle.trail.ExclusiveLock;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What {@code dirpcs} says about one process: a group, {@code MGR} or {@code COLLECTOR-<port>}. A process is alive for
 * as long as it holds its lock, so nothing depends on who started it, and no stale process id is ever trusted.
 */
public record ProcessFiles(Home home, String name) {
    // The status is overwritten in place at a fixed length, so that a full disk can still be reported.
    private static final int STATUS_LENGTH = 4096;

    /** The right to run as this process, or to change its checkpoint. Null if somebody has it. */
    public @Nullable ExclusiveLock claim() {
        return ExclusiveLock.tryAcquire(file("lock"));
    }

    public ProcessStatus status() {
        boolean aliveBefore = ExclusiveLock.isHeld(file("alive"));
        String[] lines = read("status").split("\n", 2);
        State said = Arrays.stream(State.values())
                .filter(state -> state.name().equals(lines[0]))
                .findFirst()
                .orElse(State.STOPPED);
        ProcessStatus status = new ProcessStatus(said, lines.length > 1 ? lines[1] : "");
        if (aliveBefore || ExclusiveLock.isHeld(file("alive"))) {
            // A process that has said its last word counts as running until it has let go.
            return status.isAlive() ? status : new ProcessStatus(State.RUNNING, "");
        }
        return status.isAlive()
                ? new ProcessStatus(State.ABENDED, "The process was killed, or its host went down.")
                : status;
    }

    /** The running process, if there is one. */
    public Optional<ProcessHandle> process() {
        String pid = ExclusiveLock.isHeld(file("alive")) ? read("pid") : "";
        return pid.isEmpty() ? Optional.empty() : ProcessHandle.of(Long.parseLong(pid));
    }

    /** Only the holder of the {@link #claim} may say how the process stands. */
    public void setStatus(State state, String detail) {
        byte[] text = (state + "\n" + detail).getBytes(UTF_8);
        overwrite("status", Arrays.copyOf(text, STATUS_LENGTH));
    }

    /** Forgets a process that is not running. The lock files stay: another process may have them open. */
    public void delete() {
        for (String ending : List.of("status", "pid", "sock")) {
            try {
                Files.deleteIfExists(file(ending));
            } catch (IOException e) {
                throw Disk.failure("delete", file(ending), e);
            }
        }
    }

    /** Shows this JVM as the process until the lock is closed. The caller holds the claim. */
    ExclusiveLock showAlive() {
        overwrite("pid", (ProcessHandle.current().pid() + "\n").getBytes(UTF_8));
        ExclusiveLock alive = ExclusiveLock.tryAcquire(file("alive"));
        if (alive == null) {
            throw new IllegalStateException(name + " is alive without its claim");
        }
        setStatus(State.STARTING, "");
        return alive;
    }

    Path file(String ending) {
        return home.resolve("dirpcs").resolve(name + "." + ending);
    }

    private String read(String ending) {
        try {
            return new String(Files.readAllBytes(file(ending)), UTF_8).trim();
        } catch (NoSuchFileException e) {
            return "";
        } catch (IOException e) {
            throw Disk.failure("read", file(ending), e);
        }
    }

    private void overwrite(String ending, byte[] content) {
        try (FileChannel channel = Disk.openPrivate(file(ending))) {
            channel.write(ByteBuffer.wrap(content), 0);
            channel.truncate(content.length);
        } catch (IOException e) {
            throw Disk.failure("write", file(ending), e);
        }
    }
}
