package io.trestle.benchmark;

import io.trestle.fixture.Database;
import io.trestle.fixture.PostgresBinaries;
import io.trestle.fixture.PostgresServer;
import io.trestle.fixture.Wait;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Two PostgreSQL servers. */
final class PostgresTestbed implements Testbed {
    /** For the contenders other than Trestle, which makes its own. */
    static final String PUBLICATION = "peers";

    private static final List<String> SETTINGS = List.of(
            "fsync=on",
            "shared_buffers=1GB",
            "max_wal_size=16GB",
            "checkpoint_timeout=1h",
            "max_locks_per_transaction=256",
            "max_replication_slots=120");

    private static final String PRISTINE = "pristine";

    private final Database source;
    private final Database target;
    private final PostgresWorkload workload;
    private long changes;
    private Map<String, String> expected = Map.of();

    PostgresTestbed(PostgresWorkload workload, long changes) {
        this(workload, changes, PostgresServer.NEWEST, List.of());
    }

    /** @param more settings for both servers */
    PostgresTestbed(PostgresWorkload workload, long changes, int version, List<String> more) {
        source = startServer(version, more).createDatabase("bench");
        target = startServer(version, more).database("bench");
        this.workload = workload;
        this.changes = changes;
        Stream.of(source, target.server().createDatabase(PRISTINE)).parallel().forEach(database -> {
            workload.prepare(database, changes);
            database.execute("CREATE TABLE " + FINISH_LINE + " (id int PRIMARY KEY)", "VACUUM (FREEZE, ANALYZE)");
        });
        source.execute("CREATE PUBLICATION " + PUBLICATION + " FOR TABLES IN SCHEMA public");
    }

    private static PostgresServer startServer(int version, List<String> more) {
        String[] settings = Stream.concat(SETTINGS.stream(), more.stream()).toArray(String[]::new);
        return PostgresServer.startFrom(PostgresBinaries.of(version), settings);
    }

    /** A target of its own, for a run that must be set up before the backlog. */
    Database freshTarget(String name) {
        target.server().database("postgres").execute("CREATE DATABASE " + name + " TEMPLATE " + PRISTINE);
        return target.server().database(name);
    }

    @Override
    public Database source() {
        return source;
    }

    @Override
    public Database target() {
        return target;
    }

    @Override
    public String describe() {
        return "PostgreSQL %s: %s%nBacklog: %s"
                .formatted(source.value("SHOW server_version"), String.join(", ", SETTINGS), workload.title());
    }

    @Override
    public List<Contender> contenders() {
        if (workload == Standard.UPDATE) {
            return Stream.concat(COMMON.stream(), Stream.of(Contender.STATEMENT))
                    .toList();
        }
        return workload instanceof Sales ? List.of(Contender.NATIVE, Contender.TRESTLE, Contender.MAPPED) : COMMON;
    }

    @Override
    public Drain enter(Contender contender, int number) {
        return switch (contender) {
            case NATIVE -> new SubscriptionDrain(this, number);
            case STATEMENT -> new StatementDrain(this, workload);
            case MAPPED -> {
                Sales sales = (Sales) workload;
                yield new TrestleDrain(this, plan(number).replicat(sales.maps()), () -> sales.checkMapped(this));
            }
            default -> enterCommon(contender, number, this::changes);
        };
    }

    /** Starts a contender with no backlog, and returns once it reads the source's log. */
    Drain attach(Contender contender) {
        Drain drain = enter(contender, 1);
        reset();
        drain.getReady();
        drain.start();
        Wait.until(
                contender + " reads the log", () -> source.count("pg_stat_replication WHERE state = 'streaming'") > 0);
        drain.awaitClassArchives();
        return drain;
    }

    /** Runs the workload under an {@link #attach attached} contender, and checks that all of it arrives. */
    void runLive(Drain drain) {
        buildBacklog();
        drain.run();
        drain.check();
    }

    void createSlot(String name) {
        source.execute("SELECT pg_create_logical_replication_slot('" + name + "', 'pgoutput')");
    }

    @Override
    public long buildBacklog() {
        source.execute("ALTER DATABASE bench SET synchronous_commit = " + (workload.isLive() ? "on" : "off"));
        changes = workload.run(source, changes);
        source.execute("ALTER DATABASE bench RESET synchronous_commit");
        source.execute("INSERT INTO " + FINISH_LINE + " VALUES (1)");
        // Otherwise autovacuum would take the processor from whichever contender comes first.
        source.execute("VACUUM (ANALYZE)", "CHECKPOINT");
        expected = Testbed.digests(source, workload.tables());
        return changes;
    }

    long changes() {
        return changes;
    }

    @Override
    public void reset() {
        Database admin = target.server().database("postgres");
        target.close();
        admin.execute("CREATE DATABASE bench STRATEGY FILE_COPY TEMPLATE " + PRISTINE, "CHECKPOINT");
        Wait.until("the last contender has left the source", () -> source.number("""
                SELECT count(*) FROM pg_stat_activity
                WHERE backend_type IN ('walsender', 'client backend') AND pid <> pg_backend_pid()""") == 0);
        source.execute("CHECKPOINT");
    }

    @Override
    public void checkTarget() {
        Testbed.requireEqual(expected, Testbed.digests(target, workload.tables()));
    }
}
