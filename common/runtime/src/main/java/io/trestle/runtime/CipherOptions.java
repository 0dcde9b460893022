package io.trestle.runtime;

import io.trestle.model.Abend;
import io.trestle.trail.Disk;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * What a group's JVM needs to run AES-GCM on the processor's own instructions, which are ten times as fast. Only the
 * optimizing compiler uses them, and only once their callers, which run once for a whole block, have run thousands of
 * times.
 */
final class CipherOptions {
    private static final String QUICK_ONLY = "-XX:TieredStopAtLevel=1";
    private static final List<String> CALLERS = List.of("GHASH", "CounterMode");

    private static final String DIRECTIVES = """
            [{match: ["com/sun/crypto/provider/*.*"], c2: {Exclude: false}}, {match: "*.*", c2: {Exclude: true}}]
            """;

    private CipherOptions() {}

    /** To follow the program's other options. In a home that has no keys, only those with TLS to a database have any. */
    static List<String> of(Home home, Program program, List<String> others) {
        List<String> options = new ArrayList<>();
        try {
            boolean keys = program != Program.MANAGER
                    && program != Program.COLLECTOR
                    && home.keys().exists();
            if (!keys && program != Program.EXTRACT && program != Program.REPLICAT) {
                return options;
            }
            options.add("-XX:CompileCommand=quiet");
            for (String caller : CALLERS) {
                options.add(
                        "-XX:CompileCommand=CompileThresholdScaling,com.sun.crypto.provider." + caller + "::*,0.002");
            }
            List<String> tiers =
                    others.stream().filter(option -> option.contains("Tiered")).toList();
            if (keys && tiers.equals(List.of(QUICK_ONLY))) {
                // All else is still spared the optimizing compiler.
                options.addAll(List.of(
                        "-XX:TieredStopAtLevel=4",
                        "-XX:+UnlockDiagnosticVMOptions",
                        "-XX:CompilerDirectivesFile=" + directives(home)));
            }
        } catch (Abend e) {
            // A faulty GLOBALS or a full disk is for the process to report.
        }
        return options;
    }

    private static synchronized Path directives(Home home) {
        Path file = home.resolve("dirtmp/compiler-directives");
        if (Files.notExists(file)) {
            Disk.REAL.replace(file, DIRECTIVES.getBytes(StandardCharsets.US_ASCII));
        }
        return file;
    }
}
