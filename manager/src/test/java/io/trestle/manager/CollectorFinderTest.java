package io.trestle.manager;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.trestle.runtime.ProcessFiles;
import io.trestle.runtime.ProcessStatus;
import io.trestle.runtime.ProcessStatus.State;
import io.trestle.runtime.Program;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CollectorFinderTest {
    private final List<String> starts = new ArrayList<>();

    @TempDir
    private Path root;

    @Test
    void withoutAListAnyFreePortWillDoAndTheAddressIsPassedOn() {
        int port = finder("").port();
        assertThat(starts).containsExactly("COLLECTOR COLLECTOR-" + port + " [127.0.0.1]");
    }

    @Test
    void aListWhosePortsAreTakenIsNamed() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
            assertThatThrownBy(finder("DYNAMICPORTLIST " + taken.getLocalPort())::port)
                    .hasMessage("no port of DYNAMICPORTLIST is free.");
        }
        assertThat(starts).isEmpty();
    }

    private CollectorFinder finder(String portList) {
        TestHome home = TestHome.in(root);
        return new CollectorFinder(home.home(), home.parameters("BINDADDRESS 127.0.0.1", portList), this::start);
    }

    private ProcessStatus start(Program program, ProcessFiles files, String title, String... moreArguments) {
        starts.add(program + " " + files.name() + " " + List.of(moreArguments));
        return new ProcessStatus(State.RUNNING, "");
    }
}
