package io.trestle.pump;

import io.trestle.network.Collector;
import io.trestle.network.ManagerListener;
import io.trestle.runtime.Home;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;

/** The receiving end of a home: a Manager's listener, and a Collector behind a relay. */
final class Receiver implements AutoCloseable {
    final Relay relay;

    private final String address;
    private final Collector collector;
    private final ManagerListener manager;

    Receiver(Home home, String address) throws IOException {
        this.address = address;
        collector = Collector.open(home, address, 0, List::of);
        relay = new Relay(InetAddress.getByName(address), collector.port());
        manager = ManagerListener.open(home, address, 0, relay::port);
    }

    String rmthost() {
        return "RMTHOST " + address + ", MGRPORT " + manager.port();
    }

    /** Cuts every connection after its first byte, or stops doing so. */
    void down(boolean down) {
        relay.allowance = () -> down ? 1 : Long.MAX_VALUE;
    }

    @Override
    public void close() throws IOException {
        manager.close();
        relay.close();
        collector.close();
    }
}
