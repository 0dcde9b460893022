package io.trestle.collector;

import static org.assertj.core.api.Assertions.assertThat;

import io.trestle.runtime.Daemon;
import io.trestle.runtime.Home;
import io.trestle.runtime.ProcessFiles;
import io.trestle.runtime.ProcessStatus;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class CollectorMainTest {
    @TempDir
    Path root;

    @Test
    void aCollectorThatNobodyUsesStopsByItself() throws IOException {
        assertThat(run(0).state()).isEqualTo(ProcessStatus.State.STOPPED);
        assertThat(Files.readString(root.resolve("ggserr.log")))
                .containsSubsequence("started.", "no peer has been connected", "stopped normally.");
    }

    @Test
    void aCollectorWhosePortIsTakenAbends() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
            ProcessStatus status = run(taken.getLocalPort());
            assertThat(status.state()).isEqualTo(ProcessStatus.State.ABENDED);
            assertThat(status.detail()).startsWith("NET-006 cannot listen on port " + taken.getLocalPort());
        }
    }

    private ProcessStatus run(int port) {
        Home home = new Home(root);
        Home.SUBDIRS.forEach(home::createSubdir);
        String name = "COLLECTOR-" + port;
        new Daemon(home, "", name).run(daemon -> CollectorMain.run(daemon, "127.0.0.1", Duration.ofSeconds(1)));
        return new ProcessFiles(home, name).status();
    }
}
