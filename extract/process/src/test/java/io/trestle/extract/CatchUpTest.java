package io.trestle.extract;

import static org.assertj.core.api.Assertions.assertThat;

import io.trestle.fixture.Database;
import io.trestle.fixture.PostgresServer;
import io.trestle.fixture.Wait;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A backlog that is large enough to be read in chunks. */
class CatchUpTest {
    private static final String T = "CREATE TABLE t (id int PRIMARY KEY)";
    private static final String CHUNK = "statement: COPY";
    private static final int ROWS = 45_000;

    private static final String BULK = IntStream.rangeClosed(1, ROWS)
            .mapToObj(id -> "INSERT t ('" + id + "')")
            .collect(Collectors.joining("; "));

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(ints = {14, 18})
    void chunksAndThenTheStreamGiveEachTransactionOnceAndWhole(int version) throws SQLException {
        try (PostgresServer server = PostgresServer.start(version, "log_statement=all");
                Rig rig = new Rig(server, folder, T).setUp();
                Connection acrossChunks = rig.db.connect();
                Connection intoTheStream = rig.db.connect()) {
            rig.db.execute("INSERT INTO t SELECT generate_series(1, " + ROWS + ")");
            run(acrossChunks, "BEGIN; INSERT INTO t VALUES (-1); SAVEPOINT s; INSERT INTO t VALUES (-2)");
            pad(rig.db, 3);
            rig.db.execute("INSERT INTO t VALUES (-3)");
            pad(rig.db, 4);
            run(acrossChunks, "ROLLBACK TO s; INSERT INTO t VALUES (-4); COMMIT");
            rig.db.execute("ALTER TABLE t ADD note text", "INSERT INTO t VALUES (-5, 'é')");
            run(intoTheStream, "BEGIN; INSERT INTO t VALUES (-6, 'early')");
            pad(rig.db, 1);

            assertThat(rig.start().captured())
                    .containsExactly(
                            BULK, "INSERT t ('-3')", "INSERT t ('-1'); INSERT t ('-4')", "INSERT t ('-5', 'é')");
            assertThat(server.log().split(CHUNK)).hasSizeGreaterThan(2);

            run(intoTheStream, "INSERT INTO t VALUES (-7, 'late'); COMMIT");
            assertThat(rig.captured()).containsExactly("INSERT t ('-6', 'early'); INSERT t ('-7', 'late')");
            assertThat(rig.db.count("pg_replication_slots WHERE temporary")).isZero();
            assertThat(rig.stop().start().captured()).isEmpty();
        }
    }

    @Test
    void aTransactionThatSpansTheFirstChunkComesWholeInTheSecond() throws SQLException {
        try (PostgresServer server = PostgresServer.start(18, "log_statement=all", "logical_decoding_work_mem=64kB");
                Rig rig = new Rig(server, folder, T).setUp();
                Connection large = rig.db.connect()) {
            run(large, "BEGIN; INSERT INTO t SELECT generate_series(1, " + ROWS + ")");
            run(large, "SAVEPOINT outer_one; INSERT INTO t SELECT generate_series(-9999, -5000)");
            pad(rig.db, 7);
            run(large, "SAVEPOINT inner_one; INSERT INTO t SELECT generate_series(-4999, -1)");
            run(large, "ROLLBACK TO outer_one; COMMIT");

            assertThat(rig.start().captured()).isEqualTo(List.of(BULK));
            assertThat(server.log().split(CHUNK)).hasSizeGreaterThan(2);
        }
    }

    @Test
    void aChunkThatTheServerRefusesIsStreamed() {
        try (PostgresServer server = PostgresServer.start(18, "work_mem=64kB", "temp_file_limit=100kB");
                Rig rig = new Rig(server, folder, T).setUp()) {
            rig.db.execute("INSERT INTO t SELECT generate_series(1, " + ROWS + ")");
            pad(rig.db, 3);

            assertThat(rig.start().captured()).isEqualTo(List.of(BULK));
            assertThat(server.log()).contains("temporary file size exceeds", "pg_logical_slot_get_binary_changes");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void theServersLastUnusedSlotIsLeftAlone(int slots) {
        try (PostgresServer server = PostgresServer.start(18, "log_statement=all", "max_replication_slots=" + slots);
                Rig rig = new Rig(server, folder, T).setUp()) {
            rig.db.execute("INSERT INTO t SELECT generate_series(1, " + ROWS + ")");
            pad(rig.db, 7);
            rig.db.execute("INSERT INTO t VALUES (-1)");

            assertThat(rig.start().captured()).containsExactly(BULK, "INSERT t ('-1')");
            assertThat(server.log().split(CHUNK).length - 1).isEqualTo(slots == 2 ? 0 : 2);
        }
    }

    @Test
    void chunksWithoutATransactionAreNotReadForEver() {
        try (PostgresServer server = PostgresServer.start(
                        18,
                        "log_statement=all",
                        "log_replication_commands=on",
                        "max_replication_slots=4",
                        "synchronized_standby_slots=standby");
                Rig rig = new Rig(server, folder, T)) {
            String advance = "SELECT pg_replication_slot_advance('standby', pg_current_wal_flush_lsn())";
            rig.db.execute("SELECT pg_create_physical_replication_slot('standby', true)");
            rig.setUp().db.execute("SELECT pg_logical_emit_message(false, 'other', '') FROM generate_series(1, 2000)");
            pad(rig.db, 5);
            rig.db.execute(advance);

            rig.start();
            Wait.until("it streams", () -> server.log().contains("START_REPLICATION"));
            assertThat(server.log().split(CHUNK)).hasSizeBetween(2, 4);
        }
    }

    @Test
    void aSlotThatMayNotBeIdleIsReadInChunksToo() {
        try (PostgresServer server = PostgresServer.start(18, "idle_replication_slot_timeout=1h");
                Rig rig = new Rig(server, folder, T).setUp()) {
            rig.db.execute("INSERT INTO t SELECT generate_series(1, " + ROWS + ")");
            pad(rig.db, 7);

            assertThat(rig.start().captured()).containsExactly(BULK);
            assertThat(server.log()).contains("trestle_chunk_").doesNotContain("ERROR");
        }
    }

    @Test
    void noChunkPassesAStandbyThatMustHaveTheLogFirst() {
        try (PostgresServer server = PostgresServer.start(18, "log_statement=all");
                Rig rig = new Rig(server, folder, T).setUp()) {
            String advance = "SELECT pg_replication_slot_advance('standby', pg_current_wal_flush_lsn())";
            rig.db.execute("SELECT pg_create_physical_replication_slot('standby', true)");
            rig.db.execute("INSERT INTO t SELECT generate_series(1, " + ROWS + ")");
            pad(rig.db, 4);
            rig.db.execute(
                    advance, "ALTER SYSTEM SET synchronized_standby_slots = 'Standby'", "SELECT pg_reload_conf()");
            rig.db.execute("INSERT INTO t VALUES (-1)");
            pad(rig.db, 1);

            rig.start();
            Wait.until(
                    "the stream waits for the standby",
                    () -> rig.db.count("pg_stat_activity WHERE wait_event = 'WaitForStandbyConfirmation'") > 0);
            assertThat(server.log()).contains(CHUNK);
            assertThat(rig.transactions("lt")).containsExactly(BULK);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLargeTransactionStaysInTheServersMemoryUnlessALimitIsSet(boolean limited) {
        String limit = limited ? "logical_decoding_work_mem=64MB" : "jit=off";
        try (PostgresServer server =
                        PostgresServer.start(18, "shared_buffers=256MB", limit, "log_min_messages=debug2");
                Rig rig = new Rig(server, folder, T, "CREATE TABLE wide (id int PRIMARY KEY, v char(1900))").setUp()) {
            rig.db.execute("INSERT INTO wide SELECT n, '' FROM generate_series(1, 40000) n");

            assertThat(rig.start().changes()).hasSize(40_000);
            assertThat(server.log().contains("changes in XID")).isEqualTo(limited);
        }
    }

    /** Adds files of 16 MB to the log, at next to no cost. */
    private static void pad(Database database, int files) {
        for (int i = 0; i < files; i++) {
            database.execute("SELECT pg_logical_emit_message(false, 'pad', '')", "SELECT pg_switch_wal()");
        }
    }

    private static void run(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
