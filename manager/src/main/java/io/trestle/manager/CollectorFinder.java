package io.trestle.manager;

import io.trestle.model.Abend;
import io.trestle.params.ManagerParameters;
import io.trestle.runtime.Home;
import io.trestle.runtime.Logs;
import io.trestle.runtime.ProcessFiles;
import io.trestle.runtime.Program;
import io.trestle.trail.Disk;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Finds the one Collector that serves all of a home's peers, starting it if need be. Thread-safe. */
final class CollectorFinder {
    private static final String PREFIX = "COLLECTOR-";
    private static final int ANY_PORT = 0;

    private final Home home;
    private final ManagerParameters parameters;
    private final Starter starter;

    CollectorFinder(Home home, ManagerParameters parameters, Starter starter) {
        this.home = home;
        this.parameters = parameters;
        this.starter = starter;
    }

    /** The port of a Collector that is listening. */
    synchronized int port() {
        List<Integer> allowed = parameters.dynamicPorts();
        List<Integer> earlier = earlierPorts();
        for (int port : earlier) {
            if ((allowed.isEmpty() || allowed.contains(port))
                    && files(port).status().isAlive()) {
                return start(port);
            }
        }
        // Without a list, earlier ports come first, so that dirpcs and dirrpt don't fill with one-off names.
        List<Integer> candidates = new ArrayList<>(allowed.isEmpty() ? earlier : allowed);
        if (allowed.isEmpty()) {
            candidates.add(ANY_PORT);
        }
        for (int candidate : candidates) {
            int port = probe(candidate);
            if (port > 0) {
                Logs.events().info("starting a Collector on port {}.", port);
                return start(port);
            }
        }
        throw new Abend(
                "MGR-002",
                allowed.isEmpty() ? "no port is free." : "no port of DYNAMICPORTLIST is free.",
                "free one, or add ports to the list in mgr.prm and restart the Manager.");
    }

    /** Starts nothing if the Collector is alive, but waits until it listens. */
    private int start(int port) {
        starter.start(
                Program.COLLECTOR,
                files(port),
                "the Collector",
                parameters.bindAddress().stream().toArray(String[]::new));
        return port;
    }

    /** The port that was bound, or -1. Should another program take it before the Collector, the peer asks again. */
    private int probe(int port) {
        try (ServerSocket socket = new ServerSocket()) {
            socket.bind(parameters
                    .bindAddress()
                    .map(address -> new InetSocketAddress(address, port))
                    .orElseGet(() -> new InetSocketAddress(port)));
            return socket.getLocalPort();
        } catch (IOException taken) {
            return -1;
        }
    }

    private List<Integer> earlierPorts() {
        Path folder = home.resolve("dirpcs");
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.matches(PREFIX + "[0-9]{1,5}\\.status"))
                    .map(name -> Integer.valueOf(name.substring(PREFIX.length(), name.indexOf('.'))))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw Disk.failure("list", folder, e);
        }
    }

    private ProcessFiles files(int port) {
        return new ProcessFiles(home, PREFIX + port);
    }
}
