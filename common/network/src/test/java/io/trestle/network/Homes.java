package io.trestle.network;

import io.trestle.runtime.Home;
import io.trestle.trail.Disk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Homes for tests. Making a key pair takes a JVM, so homes in folders of the same name share one. */
final class Homes {
    private static final Map<Path, byte[]> IDENTITIES = new HashMap<>();

    private Homes() {}

    static Home blank(Path root) {
        Home home = new Home(root);
        Home.SUBDIRS.forEach(home::createSubdir);
        return home;
    }

    static Home withIdentity(Path root) {
        Home home = blank(root);
        Path file = home.resolve("dircrd/identity.pem");
        Disk.REAL.replace(file, IDENTITIES.computeIfAbsent(root.getFileName(), name -> {
            Identity.of(home);
            try {
                return Files.readAllBytes(file);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }));
        return home;
    }

    static void trust(Home home, Home other) {
        new Peers(home)
                .add(other.root().getFileName().toString(), Identity.of(other).fingerprint());
    }
}
