package io.trestle.benchmark;

import io.trestle.fixture.Database;
import io.trestle.fixture.FixtureException;
import io.trestle.fixture.PostgresBinaries;
import io.trestle.fixture.PostgresServer;
import io.trestle.fixture.Wait;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** The two servers and the one backlog that every contender drains. */
final class Testbed implements AutoCloseable {
    static final List<String> SETTINGS = List.of(
            "fsync=on",
            "shared_buffers=1GB",
            "max_wal_size=16GB",
            "checkpoint_timeout=1h",
            "max_replication_slots=100");

    /** The backlog's last transaction puts the only row into this table. */
    static final String FINISH_LINE = "finish_line";

    /** For the contenders other than Trestle, which makes its own. */
    static final String PUBLICATION = "peers";

    private static final String PRISTINE = "pristine";

    final Database source = startServer().createDatabase("bench");
    final Database target = startServer().database("bench");

    private final Workload workload;
    private long changes;
    private Map<String, String> expected = Map.of();

    Testbed(Workload workload, long changes) {
        this.workload = workload;
        this.changes = changes;
        for (Database database : List.of(source, target.server().createDatabase(PRISTINE))) {
            workload.prepare(database, changes);
            database.execute("CREATE TABLE " + FINISH_LINE + " (id int PRIMARY KEY)", "VACUUM (FREEZE, ANALYZE)");
        }
        source.execute("CREATE PUBLICATION " + PUBLICATION + " FOR TABLES IN SCHEMA public");
    }

    private static PostgresServer startServer() {
        return PostgresServer.startFrom(PostgresBinaries.of(PostgresServer.NEWEST), SETTINGS.toArray(String[]::new));
    }

    void createSlot(String name) {
        source.execute("SELECT pg_create_logical_replication_slot('" + name + "', 'pgoutput')");
    }

    /** Every contender's slot exists by now. */
    void buildBacklog() {
        source.execute("ALTER DATABASE bench SET synchronous_commit = off");
        changes = workload.run(source, changes);
        source.execute("ALTER DATABASE bench RESET synchronous_commit");
        source.execute("INSERT INTO " + FINISH_LINE + " VALUES (1)");
        // Otherwise autovacuum would take the processor from whichever contender comes first.
        source.execute("VACUUM (ANALYZE)");
        expected = digests(source);
    }

    /** The row changes in the backlog, not counting the finish line. */
    long changes() {
        return changes;
    }

    /** Leaves a fresh copy of the target, nobody decoding, and nothing for either server to write. */
    void reset() {
        Database admin = target.server().database("postgres");
        target.close();
        admin.execute("CREATE DATABASE bench TEMPLATE " + PRISTINE, "CHECKPOINT");
        Wait.until("the last contender has left the source", () -> source.number("""
                SELECT count(*) FROM pg_stat_activity
                WHERE backend_type IN ('walsender', 'client backend') AND pid <> pg_backend_pid()""") == 0);
        source.execute("CHECKPOINT");
    }

    /** Hands {@code waiter} a condition that is cheap to ask: one prepared look at an empty table. */
    void awaitFinishLine(Consumer<BooleanSupplier> waiter) {
        try (Connection connection = target.connect();
                PreparedStatement look = connection.prepareStatement("SELECT FROM " + FINISH_LINE)) {
            waiter.accept(() -> {
                try (ResultSet rows = look.executeQuery()) {
                    return rows.next();
                } catch (SQLException e) {
                    throw new FixtureException("Cannot read the target", e);
                }
            });
        } catch (SQLException e) {
            throw new FixtureException("Cannot connect to the target", e);
        }
    }

    void checkTarget() {
        Map<String, String> found = digests(target);
        if (!found.equals(expected)) {
            throw new FixtureException("The target differs.\nsource: " + expected + "\ntarget: " + found);
        }
    }

    private Map<String, String> digests(Database database) {
        return database.digests(workload.tables().toArray(String[]::new));
    }

    @Override
    public void close() {
        source.server().close();
        target.server().close();
    }
}
