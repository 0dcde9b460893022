package io.trestle.benchmark;

import java.time.Duration;
import java.util.Map;

/** One contender's one pass over the backlog. It is created before the backlog, and holds the source's log. */
interface Drain extends AutoCloseable {
    Duration LIMIT = Duration.ofHours(1);

    /** What comes before the clock starts. */
    default void getReady() {}

    /** What is timed: starts the contender and returns once it has the backlog's last row. */
    void run();

    /** The contender's own running processes, by name. */
    default Map<String, ProcessHandle> processes() {
        return Map.of();
    }

    /** Fails unless the result is right. */
    void check();

    /** Ends the contender's processes. */
    @Override
    void close();
}
