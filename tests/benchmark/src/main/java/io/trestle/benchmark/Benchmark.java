package io.trestle.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.trestle.fixture.FixtureException;
import io.trestle.fixture.Flavor;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The benchmark's command line. */
@Command(
        name = "tests/bench",
        sortOptions = false,
        description = "Drains one backlog through each contender in turn, checks the results and compares the speeds.")
public final class Benchmark implements Callable<Integer> {
    // Each repetition holds a slot per contender.
    private static final int MOST_REPETITIONS = 30;

    @Option(
            names = {"--changes", "--rows"},
            paramLabel = "N",
            description =
                    "Row changes in the backlog (default: 2000000), or rows to compare or load (default: 10000000).")
    private Optional<Integer> size = Optional.empty();

    private int changes;

    @Option(
            names = "--targets",
            arity = "0..*",
            split = ",",
            paramLabel = "ROW",
            description =
                    "Prints the table of speed targets, or these rows of it: pgbench, pgbench100, sysbench, inserts,"
                            + " update, orders, mariadb, mysql, capture, capture_mariadb, capture_mysql, delay, link, source,"
                            + " and only when named source_chain.")
    private @Nullable Set<Target> targets;

    @Option(names = "--seconds", paramLabel = "N", description = "Of each run under live load (default: 10).")
    private int seconds = 10;

    @Option(
            names = "--repetitions",
            paramLabel = "N",
            description = "Runs per contender; the median counts (default: 1).")
    private int repetitions = 1;

    @Option(
            names = "--patience",
            paramLabel = "N",
            description = "Runs a database's own replication only once where that takes over N seconds.")
    private int patience = Integer.MAX_VALUE;

    @Option(
            names = "--contenders",
            split = ",",
            paramLabel = "NAME",
            description =
                    "Of native, trestle, mapped, comparecols, autoresolve, pglogical, debezium, cmp, compare, dump, pgcopydb, subscription, load (default: all that the workload has), and extract, near, far and statement.")
    private Set<Contender> contenders =
            EnumSet.complementOf(EnumSet.of(Contender.EXTRACT, Contender.NEAR, Contender.FAR, Contender.STATEMENT));

    @Option(
            names = "--workload",
            paramLabel = "NAME",
            description =
                    "On PostgreSQL pgbench (default), pgbench100, sysbench, inserts, update, orders, sales or conflicts; sysbench on mariadb or mysql; compare, or compare_mariadb across engines; load; operations, for idle processes, INFO ALL and logdump; width, for how costs grow.")
    private Workload workload = Workload.PGBENCH;

    @Option(
            names = "--tables",
            paramLabel = "N",
            description = "Tables of the sales, compare and load workloads (default: 1).")
    private int tables = 1;

    @Option(names = "--ddl", description = "Also runs the trestle contender with DDL on.")
    private boolean ddl;

    @Option(
            names = "--encryption",
            description = "Races the trestle contender against itself with ENCRYPTTRAIL and with COMPRESS, and counts"
                    + " the bytes on the wire.")
    private boolean encryption;

    @Option(
            names = "--kafka",
            description = "Delivers the backlog to Kafka, beside Debezium Embedded feeding the same broker.")
    private boolean kafka;

    @Option(names = "--handlers", description = "Times every handler and format instead.")
    private boolean handlers;

    @Option(names = "--uniform", description = "Has sysbench pick rows evenly; by default it favours a few.")
    private boolean uniform;

    @Option(
            names = "--appliers",
            paramLabel = "N",
            description = "Threads of a binlog replica (default: the fastest in a trial).")
    private Optional<Integer> appliers = Optional.empty();

    @Mixin
    private final Width width = new Width();

    @Option(names = "--help", usageHelp = true, description = "Show this text.")
    boolean help;

    private final PrintWriter out;

    private Benchmark(PrintWriter out) {
        this.out = out;
    }

    public static void main(String[] arguments) {
        System.exit(run(new PrintWriter(System.out, true, UTF_8), arguments));
    }

    static int run(PrintWriter out, String... arguments) {
        return new CommandLine(new Benchmark(out))
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments);
    }

    @Override
    public Integer call() throws IOException {
        boolean compares = workload == Workload.COMPARE || workload == Workload.COMPARE_MARIADB;
        changes = size.orElse(
                switch (workload) {
                    case LOAD -> LoadTestbed.USUAL_ROWS;
                    case OPERATIONS -> Operations.USUAL_CHANGES;
                    default -> compares ? CompareTestbed.USUAL_ROWS : 2_000_000;
                });
        if (changes < 1 || tables < 1 || seconds < 1 || repetitions < 1 || repetitions > MOST_REPETITIONS) {
            out.println("--changes, --tables and --seconds must be positive, and --repetitions from 1 to "
                    + MOST_REPETITIONS + ".");
            return CommandLine.ExitCode.USAGE;
        }
        if (encryption
                && (kafka
                        || compares
                        || List.of(Workload.LOAD, Workload.CONFLICTS, Workload.OPERATIONS, Workload.WIDTH)
                                .contains(workload))) {
            out.println("--encryption needs a workload with a backlog for one database.");
            return CommandLine.ExitCode.USAGE;
        }
        out.printf(
                "Java %s, %d processors%n",
                Runtime.version(), Runtime.getRuntime().availableProcessors());
        if (targets != null) {
            var table = new TargetTable(new Race(out, repetitions, patience), seconds, this::testbed);
            return table.print(targets.isEmpty() ? EnumSet.complementOf(EnumSet.of(Target.SOURCE_CHAIN)) : targets)
                    ? CommandLine.ExitCode.OK
                    : CommandLine.ExitCode.SOFTWARE;
        }
        if (handlers) {
            HandlerRates.print(out, changes);
            return CommandLine.ExitCode.OK;
        }
        if (workload == Workload.OPERATIONS) {
            Operations.print(out, changes);
            return CommandLine.ExitCode.OK;
        }
        if (workload == Workload.WIDTH) {
            return width.print(out);
        }
        try (Testbed testbed = kafka ? new KafkaTestbed(testbed(workload)) : testbed(workload)) {
            race(testbed);
            return CommandLine.ExitCode.OK;
        } catch (FixtureException e) {
            out.println("The benchmark failed: " + e.getMessage());
            return CommandLine.ExitCode.SOFTWARE;
        }
    }

    private Testbed testbed(Workload kind) {
        return switch (kind) {
            case PGBENCH -> new PostgresTestbed(Pgbench.USUAL, changes);
            case PGBENCH100 -> new PostgresTestbed(new Pgbench(100), changes);
            case SYSBENCH -> new PostgresTestbed(new Sysbench(uniform), changes);
            case ORDERS -> new PostgresTestbed(new OrderEntry(), changes);
            case INSERTS, UPDATE -> new PostgresTestbed(Standard.valueOf(kind.name()), changes);
            case CONFLICTS -> new ConflictTestbed(changes);
            case SALES -> new PostgresTestbed(new Sales(tables), changes);
            case MARIADB -> new MysqlTestbed(Flavor.MARIADB, changes, uniform, appliers);
            case LOAD -> new LoadTestbed(changes, tables, contenders);
            case COMPARE, COMPARE_MARIADB -> new CompareTestbed(changes, tables, kind != Workload.COMPARE);
            case MYSQL -> new MysqlTestbed(Flavor.MYSQL_8, changes, uniform, appliers);
            case OPERATIONS, WIDTH -> throw new IllegalStateException("it is no race");
        };
    }

    private void race(Testbed testbed) {
        contenders.retainAll(testbed.contenders());
        if (ddl && contenders.contains(Contender.TRESTLE)) {
            contenders.add(Contender.DDL);
        }
        if (encryption) {
            contenders = EnumSet.of(Contender.TRESTLE, Contender.ENCRYPTED, Contender.COMPRESSED);
        }
        var wire = new WireBytes();
        Scoreboard scoreboard = new Race(out, repetitions, patience).run(testbed, contenders, (contender, drain) -> {
            if (encryption && drain instanceof TrestleDrain trestle) {
                wire.measure(contender, trestle.chain());
            }
        });
        scoreboard.printTable();
        if (encryption) {
            scoreboard.printCost("Encryption", Contender.ENCRYPTED);
            wire.print(out);
        }
    }
}
