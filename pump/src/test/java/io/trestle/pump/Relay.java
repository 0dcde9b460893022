package io.trestle.pump;

import io.trestle.runtime.Threads;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/** The network in front of a Collector, which a test can cut or silence. */
final class Relay implements AutoCloseable {
    final AtomicLong bytes = new AtomicLong();
    final AtomicInteger cuts = new AtomicInteger();

    /** How many bytes towards the Collector each new connection passes before it is cut. */
    volatile LongSupplier allowance = () -> Long.MAX_VALUE;

    /** Whether bytes vanish while the sockets stay open. */
    volatile boolean silent;

    private final ServerSocket server;
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();

    Relay(InetAddress address, int collectorPort) throws IOException {
        server = new ServerSocket(0, 50, address);
        Threads.start("relay", () -> {
            try {
                while (true) {
                    Socket near = server.accept();
                    Socket far = new Socket(address, collectorPort);
                    sockets.addAll(List.of(near, far));
                    long allowed = allowance.getAsLong();
                    Threads.start("relay out", () -> pass(near, far, allowed));
                    Threads.start("relay back", () -> pass(far, near, Long.MAX_VALUE));
                }
            } catch (IOException closed) {
                // The test is over.
            }
        });
    }

    int port() {
        return server.getLocalPort();
    }

    @Override
    public void close() throws IOException {
        server.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    private void pass(Socket from, Socket to, long allowed) {
        byte[] buffer = new byte[65536];
        try (from;
                to) {
            for (long left = allowed; left > 0; ) {
                int length = from.getInputStream().read(buffer, 0, (int) Math.min(buffer.length, left));
                if (length < 0) {
                    return;
                }
                if (!silent) {
                    bytes.addAndGet(length);
                    to.getOutputStream().write(buffer, 0, length);
                }
                left -= length;
            }
            cuts.incrementAndGet();
        } catch (IOException ended) {
            // The other direction has closed both sockets.
        }
    }
}
