package io.trestle.network;

import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.trestle.runtime.Home;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** The one thread that does a process's socket work and TLS. It never writes to a disk. */
final class Transport {
    private static @Nullable EventLoopGroup loop;

    private Transport() {}

    /** Netty reads these once, so call this before touching it. */
    static void configure(Home home) {
        Properties system = System.getProperties();
        // Native code is unpacked for a moment to be loaded, which database hosts often forbid in /tmp.
        system.putIfAbsent("io.netty.native.workdir", home.resolve("dirtmp").toString());
        // These only cost start-up time here.
        system.putIfAbsent("io.netty.jfr.enabled", "false");
        system.putIfAbsent("io.netty.leakDetection.level", "disabled");
        system.putIfAbsent("io.netty.machineId", "00:00:00:00:00:00");
    }

    static synchronized EventLoopGroup loop() {
        if (loop == null) {
            loop = new MultiThreadIoEventLoopGroup(
                    1, new DefaultThreadFactory("network", true), NioIoHandler.newFactory());
        }
        return loop;
    }
}
