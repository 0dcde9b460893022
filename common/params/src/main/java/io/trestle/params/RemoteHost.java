package io.trestle.params;

import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * An RMTHOST. What the file leaves out is absent, for the network code to default.
 *
 * @param host a name or an address; an IPv6 address has no brackets
 */
public record RemoteHost(
        String host,
        int managerPort,
        boolean compress,
        OptionalInt compressionLevel,
        OptionalInt tcpBufferBytes,
        Optional<Duration> timeout) {

    /** {@code host:port}, for messages. */
    public String address() {
        return Hosts.bracketed(host) + ":" + managerPort;
    }
}
