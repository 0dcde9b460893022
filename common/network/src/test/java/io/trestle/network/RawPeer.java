package io.trestle.network;

import io.trestle.runtime.Home;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;

/** A sender written with the JDK's plain TLS socket, which sends whatever bytes a test gives it. */
final class RawPeer implements AutoCloseable {
    final SSLSocket socket;

    /** @param home whose key to show; null for none */
    RawPeer(Home home, Home server, int port) throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        store.setCertificateEntry("server", Identity.of(server).certificate());
        TrustManagerFactory trust = TrustManagerFactory.getInstance("SunX509");
        trust.init(store);
        KeyManager[] keys = null;
        if (home != null) {
            Identity identity = Identity.of(home);
            store.setKeyEntry("own", identity.privateKey(), new char[0], new Certificate[] {identity.certificate()});
            KeyManagerFactory factory = KeyManagerFactory.getInstance("SunX509");
            factory.init(store, new char[0]);
            keys = factory.getKeyManagers();
        }
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys, trust.getTrustManagers(), null);
        socket = (SSLSocket) context.getSocketFactory().createSocket(InetAddress.getByName("127.0.0.1"), port);
        socket.setSoTimeout((int) Hop.PATIENCE.toMillis());
    }

    /** Connected to the Collector, with a trail open. */
    static RawPeer writing(Hop hop, String trail, int timeoutSeconds) throws IOException, GeneralSecurityException {
        RawPeer peer = new RawPeer(hop.source, hop.target, hop.collector.port());
        peer.send(
                new Protocol.Hello(timeoutSeconds, 0).frame(),
                Hop.request(trail).frame());
        peer.receive().expect(Frame.Type.SYNCED);
        return peer;
    }

    void send(Frame... frames) throws IOException {
        for (Frame frame : frames) {
            send(frame.header());
            send(frame.fields());
            send(frame.body());
        }
    }

    void send(byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
    }

    /** The next frame that is not a PING. */
    Frame receive() throws IOException {
        DataInputStream in = new DataInputStream(socket.getInputStream());
        byte[] header = new byte[Frame.HEADER];
        in.readFully(header);
        Frame frame = Frame.announcedBy(header);
        in.readFully(frame.fields());
        in.readFully(frame.body());
        return frame.type() == Frame.Type.PING ? receive() : frame;
    }

    String refusal() throws IOException {
        return Protocol.refusedBy("it", receive()).describe();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
