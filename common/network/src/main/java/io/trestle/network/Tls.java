package io.trestle.network;

import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.OpenSsl;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.trestle.runtime.Home;
import io.trestle.runtime.Logs;
import java.net.Socket;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.X509ExtendedKeyManager;
import javax.net.ssl.X509TrustManager;

/**
 * One end of TLS 1.3 between homes. The handshake only proves that each end holds its certificate's key. {@link Link}
 * then asks {@link #trusts} before it reads or sends a frame, which lets a refusal say what would allow the connection.
 */
final class Tls {
    private static final AtomicBoolean WARNED = new AtomicBoolean();

    private final Fingerprint own;
    private final Peers peers;
    private final SslContext context;

    private Tls(Home home, boolean server) {
        Transport.configure(home);
        Identity identity = Identity.of(home);
        own = identity.fingerprint();
        peers = new Peers(home);
        if (!OpenSsl.isAvailable() && !WARNED.getAndSet(true)) {
            Logs.events()
                    .warn(
                            "NET-009 BoringSSL can't be loaded from {}, so Java's own, much slower TLS is used. That"
                                    + " folder needs free space, on a file system that allows programs.",
                            System.getProperty("io.netty.native.workdir"));
        }
        OwnKey key = new OwnKey(identity.privateKey(), identity.certificate());
        SslContextBuilder builder = server
                ? SslContextBuilder.forServer(key).clientAuth(ClientAuth.REQUIRE)
                : SslContextBuilder.forClient().keyManager(key).endpointIdentificationAlgorithm(null);
        try {
            context = builder.protocols("TLSv1.3")
                    .trustManager(new AnyCertificate())
                    .build();
        } catch (SSLException e) {
            throw new IllegalStateException(e);
        }
    }

    static Tls server(Home home) {
        return new Tls(home, true);
    }

    static Tls client(Home home) {
        return new Tls(home, false);
    }

    SslHandler newHandler(ByteBufAllocator allocator) {
        return context.newHandler(allocator);
    }

    boolean isServer() {
        return context.isServer();
    }

    Fingerprint own() {
        return own;
    }

    boolean trusts(Fingerprint other) {
        return other.equals(own) || peers.contains(other);
    }

    private static final class AnyCertificate implements X509TrustManager {
        @Override
        public void checkClientTrusted(X509Certificate[] chain, String authType) {}

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String authType) {}

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }

    /** Spares start-up the key store that Netty would otherwise build, encrypt and decrypt. */
    private static final class OwnKey extends X509ExtendedKeyManager {
        private static final String ALIAS = "home";

        private final PrivateKey key;
        private final X509Certificate certificate;

        OwnKey(PrivateKey key, X509Certificate certificate) {
            this.key = key;
            this.certificate = certificate;
        }

        @Override
        public PrivateKey getPrivateKey(String alias) {
            return key;
        }

        @Override
        public X509Certificate[] getCertificateChain(String alias) {
            return new X509Certificate[] {certificate};
        }

        @Override
        public String chooseEngineClientAlias(String[] keyTypes, Principal[] issuers, SSLEngine engine) {
            return ALIAS;
        }

        @Override
        public String chooseEngineServerAlias(String keyType, Principal[] issuers, SSLEngine engine) {
            return ALIAS;
        }

        @Override
        public String chooseClientAlias(String[] keyTypes, Principal[] issuers, Socket socket) {
            return ALIAS;
        }

        @Override
        public String chooseServerAlias(String keyType, Principal[] issuers, Socket socket) {
            return ALIAS;
        }

        @Override
        public String[] getClientAliases(String keyType, Principal[] issuers) {
            return new String[] {ALIAS};
        }

        @Override
        public String[] getServerAliases(String keyType, Principal[] issuers) {
            return new String[] {ALIAS};
        }
    }
}
