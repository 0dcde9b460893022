package io.trestle.demo;

import io.trestle.fixture.FixtureException;
import io.trestle.fixture.Programs;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.tukaani.xz.XZInputStream;

/** Zonky's PostgreSQL binaries, which Maven fetches and caches like any library. */
final class EmbeddedPostgres {
    static final String VERSION = "18.6.0";

    private EmbeddedPostgres() {}

    /** Unpacks the binaries for this machine into an empty directory, and returns their {@code bin}. */
    static Path unpack(Path directory) {
        String artifact = "embedded-postgres-binaries-" + platform();
        Programs.run(List.of(
                        "mvn",
                        "-q",
                        "--batch-mode",
                        "--non-recursive",
                        "dependency:copy",
                        "-Dartifact=io.zonky.test.postgres:" + artifact + ":" + VERSION,
                        "-DoutputDirectory=" + directory))
                .orFail();
        Path tar = directory.resolve("postgres.tar");
        try (var jar =
                new ZipFile(directory.resolve(artifact + "-" + VERSION + ".jar").toFile())) {
            ZipEntry archive = jar.stream()
                    .filter(entry -> entry.getName().endsWith(".txz"))
                    .findFirst()
                    .orElseThrow();
            try (InputStream content = new XZInputStream(jar.getInputStream(archive))) {
                Files.copy(content, tar);
            }
            Programs.run(List.of("tar", "-xof", tar.toString(), "-C", directory.toString()))
                    .orFail();
            // Under root, the servers may run as another user.
            Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwxr-xr-x"));
        } catch (IOException e) {
            throw new FixtureException("Cannot unpack " + artifact, e);
        }
        return directory.resolve("bin");
    }

    private static String platform() {
        String os = System.getProperty("os.name");
        String cpu = System.getProperty("os.arch");
        return switch (os + " " + cpu) {
            case "Linux amd64" -> "linux-amd64" + libc();
            case "Linux aarch64" -> "linux-arm64v8" + libc();
            case "Mac OS X x86_64" -> "darwin-amd64";
            case "Mac OS X aarch64" -> "darwin-arm64v8";
            default ->
                throw new FixtureException("There are no embedded PostgreSQL binaries for " + os + " on " + cpu
                        + ". Install PostgreSQL 14 or later and put its initdb on the PATH.");
        };
    }

    private static String libc() {
        return Files.exists(Path.of("/etc/alpine-release")) ? "-alpine" : "";
    }
}
