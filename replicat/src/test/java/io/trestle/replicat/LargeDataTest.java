package io.trestle.replicat;

import static org.assertj.core.api.Assertions.assertThat;

import io.trestle.model.Event;
import io.trestle.runtime.ProcessStatus.State;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

/** Runs the real program, in a JVM whose heap is far smaller than what it applies. */
class LargeDataTest {
    @Test
    void aTransactionManyTimesTheHeapIsStreamed() throws Exception {
        Source t = Source.table("t", "id int4 key", "v text");
        try (Rig rig = Rig.create("CREATE TABLE t (id int PRIMARY KEY, v text)")) {
            rig.begin();
            String filler = "x".repeat(200);
            for (int i = 0; i < 500_000; i++) {
                rig.write(t.insert(i, filler));
            }
            apply(rig.write(t.update(0, "last"), Event.End.COMMIT), "-Xmx32m");
            assertThat(rig.db.value("SELECT count(*), min(v) FROM t")).isEqualTo("500000|last");
        }
    }

    @Test
    void valuesNeedFourTimesTheirSize() throws Exception {
        Source t = Source.table("t", "id int4 key", "b bytea");
        byte[] value = new byte[25 << 20];
        Arrays.fill(value, (byte) '\\');
        try (Rig rig = Rig.create("CREATE TABLE t (id int PRIMARY KEY, b bytea)")) {
            apply(rig.transaction(t.insert(1, value), t.insert(2, value), t.update(1, value)), "-Xmx100m");
            assertThat(rig.db.rows("SELECT b = convert_to(repeat('\\', 25 << 20), 'UTF8') FROM t"))
                    .containsExactly("t", "t");
        }
    }

    private static void apply(Rig rig, String heap) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        heap,
                        "-XX:+UseSerialGC",
                        "-cp",
                        System.getProperty("java.class.path"),
                        ReplicatMain.class.getName(),
                        rig.publish().home.root().toString(),
                        Rig.GROUP)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try {
            Rig.await(() ->
                    !process.isAlive() || rig.checkpoint().input().position().rba() > 0);
        } finally {
            process.destroy();
            process.waitFor();
        }
        assertThat(rig.status().state()).as(rig.status().detail()).isEqualTo(State.STOPPED);
    }
}
