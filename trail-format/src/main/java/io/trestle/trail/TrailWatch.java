package io.trestle.trail;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_MODIFY;

import java.io.IOException;
import java.nio.file.ClosedWatchServiceException;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Lets a reader sleep until its trail may have grown. Create it before the read that finds nothing. */
public final class TrailWatch implements AutoCloseable {
    private final Trail trail;
    private final WatchService service;

    public TrailWatch(Trail trail) {
        this.trail = trail;
        try {
            service = trail.directory().getFileSystem().newWatchService();
            trail.directory().register(service, ENTRY_CREATE, ENTRY_MODIFY);
        } catch (IOException e) {
            throw Disk.failure("watch", trail.directory(), e);
        }
    }

    /** Returns once something in the trail's folder has changed since the last call, the time is up, or it is closed. */
    public void await(Duration atMost) {
        try {
            WatchKey key = service.poll(atMost.toNanos(), TimeUnit.NANOSECONDS);
            if (key != null) {
                key.pollEvents();
                key.reset();
            }
        } catch (ClosedWatchServiceException e) {
            // Closing is how another thread ends the wait.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** May be called from any thread, and more than once. */
    @Override
    public void close() {
        try {
            service.close();
        } catch (IOException e) {
            throw Disk.failure("stop watching", trail.directory(), e);
        }
    }
}
