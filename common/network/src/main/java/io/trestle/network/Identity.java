package io.trestle.network;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.trestle.model.Abend;
import io.trestle.runtime.Home;
import io.trestle.trail.Disk;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** A home's key pair and self-signed certificate, in {@code dircrd/identity.pem}. */
public final class Identity {
    private static final String KEY = "PRIVATE KEY";
    private static final String CERTIFICATE = "CERTIFICATE";

    // Not a secret: keytool insists on a password, and its file lives for a moment in an owner-only folder.
    private static final String STORE_WORD = "trestle";

    private final Path file;
    private final byte[] key;
    private final byte[] certificate;

    private Identity(Path file) {
        this.file = file;
        try {
            String pem = Files.readString(file, ISO_8859_1);
            key = section(pem, KEY);
            certificate = section(pem, CERTIFICATE);
        } catch (IOException e) {
            throw Disk.failure("read", file, e);
        } catch (IllegalArgumentException e) {
            throw damaged(e);
        }
    }

    /** Makes the identity if the home has none yet; processes that race get the same one. */
    public static Identity of(Home home) {
        Path file = Credentials.file(home, "identity.pem");
        if (!Files.exists(file)) {
            Credentials.change(home, () -> {
                if (!Files.exists(file)) {
                    Disk.REAL.replace(file, generate(Credentials.file(home, ".keytool")));
                }
            });
        }
        return new Identity(file);
    }

    public Fingerprint fingerprint() {
        return Fingerprint.of(certificate);
    }

    PrivateKey privateKey() {
        try {
            return KeyFactory.getInstance("EC").generatePrivate(new PKCS8EncodedKeySpec(key));
        } catch (GeneralSecurityException e) {
            throw damaged(e);
        }
    }

    X509Certificate certificate() {
        try {
            return (X509Certificate)
                    CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(certificate));
        } catch (GeneralSecurityException e) {
            throw damaged(e);
        }
    }

    private Abend damaged(Exception cause) {
        return new Abend(
                "NET-011",
                "this home's identity, " + file + ", is damaged.",
                "restore it from a backup; or delete it, and pair the homes again with INFO IDENTITY and ADD PEER.",
                cause);
    }

    /** The key store is turned into PEM because opening one takes a new JVM a noticeable time. */
    private static byte[] generate(Path prefix) {
        try {
            Path folder = Files.createTempDirectory(
                    prefix.getParent(), prefix.getFileName().toString());
            Path store = folder.resolve("identity.p12");
            try {
                runKeytool(store);
                KeyStore keys = KeyStore.getInstance(store.toFile(), STORE_WORD.toCharArray());
                return (pem(KEY, keys.getKey("home", STORE_WORD.toCharArray()).getEncoded())
                                + pem(CERTIFICATE, keys.getCertificate("home").getEncoded()))
                        .getBytes(UTF_8);
            } finally {
                Files.deleteIfExists(store);
                Files.delete(folder);
            }
        } catch (IOException | GeneralSecurityException e) {
            throw new Abend(
                    "NET-012",
                    "cannot make this home's key pair: " + e.getMessage(),
                    "check that Java's bin folder holds keytool, and that dircrd can be written.",
                    e);
        }
    }

    private static void runKeytool(Path store) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        command.addAll(List.of("-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-genkeypair", "-alias", "home"));
        command.addAll(List.of("-keyalg", "EC", "-groupname", "secp256r1", "-dname", "CN=Trestle"));
        command.addAll(List.of("-validity", "36500", "-storetype", "PKCS12", "-storepass", STORE_WORD));
        command.addAll(List.of("-keystore", store.toString()));
        Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
        keytool.getOutputStream().close();
        String said = new String(keytool.getInputStream().readAllBytes(), UTF_8);
        if (keytool.onExit().join().exitValue() != 0) {
            throw new IOException(said.strip());
        }
    }

    private static String pem(String label, byte[] der) {
        String lines = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
        return "-----BEGIN " + label + "-----\n" + lines + "\n-----END " + label + "-----\n";
    }

    private static byte[] section(String pem, String label) {
        String begin = "-----BEGIN " + label + "-----";
        int from = pem.indexOf(begin);
        int to = pem.indexOf("-----END " + label + "-----");
        if (from < 0 || to < from + begin.length()) {
            throw new IllegalArgumentException("no " + label);
        }
        return Base64.getMimeDecoder().decode(pem.substring(from + begin.length(), to));
    }
}
