package io.trestle.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.trestle.fixture.Chain;
import io.trestle.fixture.Database;
import io.trestle.fixture.PostgresServer;
import io.trestle.fixture.TrestleHome;
import io.trestle.fixture.Wait;
import java.io.File;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** {@code -Dtrestle.seed=n} picks another order and timing of the faults, and {@code -Dtrestle.rounds=n} more. */
class CrashRecoveryTest {
    private static final long SEED = Long.getLong("trestle.seed", 7809);
    private static final int ROUNDS = Integer.getInteger("trestle.rounds", 2);
    private static final int LOOKS = 1000;

    private final Random random = new Random(SEED);

    private record Fault(String name, Runnable inject) {}

    @Test
    void killedProcessesAndRestartedDatabasesLoseRepeatAndSplitNothing() {
        try (var sourceServer = PostgresServer.start();
                var targetServer = PostgresServer.start()) {
            Database source = sourceServer.createDatabase();
            Database target = targetServer.createDatabase();
            source.pgbench("-i");
            target.pgbench("-i");
            var auditor = new BalanceAuditor(target);

            try (Chain chain = Chain.between(source, target).autoRestart().start();
                    var audit = new Background(auditor::look)) {
                var workload = new Background(() -> pgbench(source));
                try (workload) {
                    for (Fault fault : schedule(chain, sourceServer, targetServer)) {
                        pauseAtRandom();
                        System.out.println("Seed " + SEED + ": " + fault.name());
                        fault.inject().run();
                        // Otherwise the next fault strikes during the recovery from this one.
                        if (random.nextInt(3) > 0) {
                            awaitFreshRows(chain, source, target);
                        }
                    }
                    chain.await(
                            () -> LOOKS + " looks are taken",
                            Duration.ofMinutes(10),
                            () -> auditor.looks() >= LOOKS || audit.hasFailed());
                }

                chain.awaitEqual("pgbench_history", "pgbench_accounts", "pgbench_tellers", "pgbench_branches");
                assertThat(auditor.states()).as("states of the target seen").isGreaterThan(ROUNDS * 3);
                assertThat(target.count("pgbench_history")).isGreaterThan(1000);
            }
        }
    }

    @Test
    void aKillOfEachProcessInsideOneLargeTransactionRepeatsAndShowsNoPartOfIt() {
        int rows = 1_500_000;
        try (Database source = PostgresServer.shared().createDatabase();
                Database target = PostgresServer.shared().createDatabase()) {
            source.execute("CREATE TABLE keyless (n int, filler text)");
            target.execute("CREATE TABLE keyless (n int, filler text)");
            try (Chain chain = Chain.between(source, target)
                            .inOneHome()
                            .autoRestart()
                            .start();
                    var audit = new Background(() -> {
                        assertThat(target.count("keyless")).isIn(0L, (long) rows);
                        Wait.pause(Duration.ofMillis(100));
                    })) {
                source.execute("INSERT INTO keyless SELECT n, repeat('x', 50) FROM generate_series(1, " + rows + ") n");
                File remoteTrail = chain.targetHome()
                        .directory()
                        .resolve("dirdat/rt000000")
                        .toFile();
                long reached = 0;
                for (String process : List.of(chain.extract(), chain.replicat(), "COLLECTOR", chain.pump())) {
                    reached += 10 << 20;
                    long next = reached;
                    Wait.until("the remote trail grows", () -> remoteTrail.length() > next || audit.hasFailed());
                    chain.sourceHome().kill(process);
                }
                chain.awaitEqual("keyless");
            }
        }
    }

    private List<Fault> schedule(Chain chain, PostgresServer source, PostgresServer target) {
        List<Fault> round = new ArrayList<>(List.of(
                new Fault("kill Extract", () -> chain.sourceHome().kill(chain.extract())),
                new Fault("kill Pump", () -> chain.sourceHome().kill(chain.pump())),
                new Fault("kill Collector", () -> chain.targetHome().kill("COLLECTOR")),
                new Fault("kill Replicat", () -> chain.targetHome().kill(chain.replicat())),
                new Fault("kill the source's Manager", () -> killManager(chain.sourceHome())),
                new Fault("kill the target's Manager", () -> killManager(chain.targetHome())),
                new Fault("restart the source", source::restart),
                new Fault("restart the target", target::restart),
                new Fault("crash the source", () -> crash(source)),
                new Fault("crash the target", () -> crash(target))));
        List<Fault> schedule = new ArrayList<>();
        for (int i = 0; i < ROUNDS; i++) {
            Collections.shuffle(round, random);
            schedule.addAll(round);
        }
        return schedule;
    }

    private void killManager(TrestleHome home) {
        home.kill(TrestleHome.MANAGER);
        pauseAtRandom();
        home.ggsci("START MANAGER");
    }

    private void crash(PostgresServer server) {
        server.crash();
        pauseAtRandom();
        server.startAgain();
    }

    private void pauseAtRandom() {
        Wait.pause(Duration.ofMillis(random.nextInt(1500)));
    }

    private static void awaitFreshRows(Chain chain, Database source, Database target) {
        long committed = source.count("pgbench_history");
        chain.await(() -> "rows flow again", Wait.PATIENCE, () -> target.count("pgbench_history") > committed);
    }

    private static void pgbench(Database source) {
        if (!source.tryPgbench("--no-vacuum", "--client=3", "--rate=400", "--time=3")
                .succeeded()) {
            Wait.pause(Duration.ofMillis(200));
        }
    }
}
