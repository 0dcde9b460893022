package io.trestle.runtime;

import io.trestle.trail.Checkpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The long-running programs, each with the options of its JVM. */
public enum Program {
    EXTRACT("-Xms32m " + Program.LESS_INLINING),
    // The Pump's and the Collector's bytes pass through native code, so the optimizing compiler costs more than it
    // saves.
    PUMP("-Xms16m -XX:TieredStopAtLevel=1"),
    // Its batches outlive the collections of a small heap.
    REPLICAT("-Xms32m -D" + ElasticHeap.WORKING_MEGABYTES + "=384 -XX:MaxTenuringThreshold=1 " + Program.LESS_INLINING),
    COLLECTOR("-Xms16m -XX:TieredStopAtLevel=1"),
    MANAGER("-Xms8m -XX:TieredStopAtLevel=1");

    /** Saves more in compiling than it costs in running. */
    private static final String LESS_INLINING = "-XX:FreqInlineSize=100 -XX:InlineSmallCode=1000";

    private static final String COMMON_OPTIONS = "-XX:+UseSerialGC -XX:-UsePerfData";

    private final String options;

    Program(String options) {
        this.options = options;
    }

    public static Program of(Checkpoint.Kind kind) {
        return valueOf(kind.name());
    }

    List<String> javaOptions() {
        String pages = this == REPLICAT && hugePagesOnRequest() ? " -XX:+UseTransparentHugePages" : "";
        return List.of((COMMON_OPTIONS + " " + options + pages).split(" "));
    }

    /** They spare a large heap page faults. On any other system they are on already, or the JVM warns of the option. */
    private static boolean hugePagesOnRequest() {
        try {
            return Files.readString(Path.of("/sys/kernel/mm/transparent_hugepage/enabled"))
                    .contains("[madvise]");
        } catch (IOException notLinux) {
            return false;
        }
    }
}
