package io.trestle.system;

import java.util.concurrent.CompletableFuture;

/** Repeats a step on a thread of its own until closed. Closing throws what the step threw. */
final class Background implements AutoCloseable {
    private final CompletableFuture<Void> done;
    private volatile boolean closing;

    Background(Runnable step) {
        done = CompletableFuture.runAsync(
                () -> {
                    while (!closing) {
                        step.run();
                    }
                },
                task -> new Thread(task).start());
    }

    boolean hasFailed() {
        return done.isCompletedExceptionally();
    }

    @Override
    public void close() {
        closing = true;
        done.join();
    }
}
