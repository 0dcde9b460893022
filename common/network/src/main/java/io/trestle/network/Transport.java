package io.trestle.network;

import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** The one thread that does a process's socket work and TLS. It never writes to a disk. */
final class Transport {
    private static @Nullable EventLoopGroup loop;

    private Transport() {}

    /** Turns off what only costs start-up time here. Netty reads these once, so call this before touching it. */
    static void configure() {
        Properties system = System.getProperties();
        system.putIfAbsent("io.netty.jfr.enabled", "false");
        system.putIfAbsent("io.netty.leakDetection.level", "disabled");
        system.putIfAbsent("io.netty.machineId", "00:00:00:00:00:00");
    }

    static synchronized EventLoopGroup loop() {
        if (loop == null) {
            configure();
            loop = new MultiThreadIoEventLoopGroup(
                    1, new DefaultThreadFactory("network", true), NioIoHandler.newFactory());
        }
        return loop;
    }
}
