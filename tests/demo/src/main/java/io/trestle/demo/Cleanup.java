package io.trestle.demo;

import java.util.ArrayDeque;
import java.util.Deque;

/** Closes what the demo started, newest first, when the JVM ends: normally, after a failure or on Ctrl-C. */
final class Cleanup {
    private final Deque<AutoCloseable> resources = new ArrayDeque<>();
    private volatile boolean begun;

    Cleanup() {
        Runtime.getRuntime().addShutdownHook(new Thread(this::closeAll));
    }

    /** What is still being started when the JVM ends is never added here; the fixture removes that by itself. */
    synchronized <T extends AutoCloseable> T add(T resource) {
        resources.push(resource);
        return resource;
    }

    boolean hasBegun() {
        return begun;
    }

    private synchronized void closeAll() {
        begun = true;
        for (AutoCloseable resource : resources) {
            try {
                resource.close();
            } catch (Exception e) {
                System.err.println(e.getMessage());
            }
        }
        System.out.println("\nThe servers, homes and processes of the demo are gone.");
    }
}
