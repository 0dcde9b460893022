package io.trestle.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.trestle.model.Abend;
import io.trestle.model.Unavailable;
import io.trestle.runtime.ProcessStatus.State;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LauncherTest {
    private final Launcher launcher =
            new Launcher(program -> List.of("-cp", System.getProperty("java.class.path"), Sample.class.getName()));
    private ProcessFiles files;

    /** Runs, waits or abends, as its third argument says. */
    static final class Sample {
        public static void main(String[] args) {
            new Daemon(new Home(Path.of(args[0])), "EXTRACT", args[1]).runAndExit(daemon -> {
                daemon.keepTrying("the database", connected -> {
                    switch (args[2]) {
                        case "abend" -> throw new Abend("TEST-001", "no such table.", "create it.");
                        case "wait" -> throw new Unavailable("TEST-002", "database db1: refused", null);
                        default -> connected.run();
                    }
                    daemon.awaitStop(Duration.ofMinutes(5));
                });
            });
        }
    }

    @BeforeEach
    void createHome(@TempDir Path root) {
        Home home = new Home(root.resolve("a home; with $odd 'characters'"));
        Home.SUBDIRS.forEach(home::createSubdir);
        files = new ProcessFiles(home, "EXT1");
    }

    @AfterEach
    void kill() {
        files.process().ifPresent(ProcessHandle::destroyForcibly);
        await().atMost(Duration.ofMinutes(1)).until(() -> !files.status().isAlive());
    }

    @Test
    void startGivesTheAbendOfThisRunAndIgnoresThatOfTheLast() {
        assertThatThrownBy(() -> start("abend"))
                .hasMessage("EXTRACT EXT1 abended.\nTEST-001 no such table.\nHint: create it.");
        assertThat(start("run")).isEqualTo(new ProcessStatus(State.RUNNING, ""));
    }

    @Test
    void theStatusOfAKilledRunIsNotTakenForSuccess() {
        start("run");
        kill();
        assertThatThrownBy(() -> start("abend")).hasMessageContaining("TEST-001");
    }

    @Test
    void startSaysWhatTheProcessWaitsFor() {
        assertThat(start("wait").detail()).isEqualTo("Waiting for database db1: refused");
    }

    @Test
    void aJvmThatNeverRunsIsReportedInItsOwnWords() {
        Launcher broken = new Launcher(program -> List.of("-XX:+NoSuchOption"));
        assertThatThrownBy(() -> broken.start(Program.EXTRACT, files, "EXTRACT EXT1"))
                .hasMessageContaining("Unrecognized VM option 'NoSuchOption'");
        assertThat(files.status().state()).isEqualTo(State.ABENDED);
        assertThat(files.status().detail()).contains("NoSuchOption");
    }

    @Test
    void twoStartsAtOnceBothSucceed() {
        CompletableFuture<ProcessStatus> other = CompletableFuture.supplyAsync(() -> start("run"));
        assertThat(start("run").state()).isEqualTo(State.RUNNING);
        assertThat(other.join().state()).isEqualTo(State.RUNNING);
        ProcessHandle.current().children().forEach(ProcessHandle::destroyForcibly);
    }

    @Test
    void anOperatorsHoldCallsAStartOff() {
        files.hold();
        assertThatThrownBy(() -> start("run")).hasMessage("EXTRACT EXT1 was stopped while it started.");
    }

    private ProcessStatus start(String behaviour) {
        return launcher.start(Program.EXTRACT, files, "EXTRACT EXT1", behaviour);
    }
}
