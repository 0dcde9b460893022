package io.trestle.network;

import io.trestle.model.Abend;
import io.trestle.model.Unavailable;
import io.trestle.runtime.Home;
import io.trestle.runtime.Logs;
import org.jspecify.annotations.Nullable;

/** The Manager's port, where a peer asks for a Collector. Refusals are logged as warnings. */
public final class ManagerListener implements AutoCloseable {
    /** Finds or starts the home's Collector. */
    @FunctionalInterface
    public interface Collectors {
        /**
         * The port of a Collector that is listening. Called on each connection's own thread, so perhaps by several at
         * once; it may block, for a bounded time. The peer is told of an {@link Abend}, waits, and asks again.
         */
        int port();
    }

    private final Listener listener;

    ManagerListener(Home home, Listener.Options options, Collectors collectors) {
        listener = new Listener(home, options, (link, request) -> {
            request.expect(Frame.Type.FIND_COLLECTOR);
            link.send(Protocol.collectorAt(find(collectors)));
            // The peer hangs up once it has the answer, which ends this wait.
            link.poll(options.setup().toNanos());
            link.close();
        });
    }

    /**
     * Listens, or abends if the port can't be bound.
     *
     * @param address a host name or an IP address; null for every IPv4 and IPv6 address of the host
     */
    public static ManagerListener open(Home home, @Nullable String address, int port, Collectors collectors) {
        return new ManagerListener(
                home, new Listener.Options(address, port, Protocol.SETUP, Logs.events()::warn), collectors);
    }

    public int port() {
        return listener.port();
    }

    /** Waits for calls of {@link Collectors#port} that are under way. */
    @Override
    public void close() {
        listener.close();
    }

    private static int find(Collectors collectors) {
        try {
            return collectors.port();
        } catch (Abend e) {
            String hint = e.hint().isEmpty() ? "" : " Hint: on that host, " + e.hint();
            throw new Unavailable(
                    e.code(), "no Collector could be started: " + (e.getMessage() + hint).replace('\n', ' '), e);
        }
    }
}
