package io.trestle.replicat;

import static org.assertj.core.api.Assertions.assertThat;

import io.trestle.fixture.Database;
import io.trestle.fixture.PostgresServer;
import io.trestle.model.Event;
import io.trestle.runtime.Groups;
import io.trestle.runtime.ProcessStatus.State;
import io.trestle.trail.TrailPosition;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The table has no key, so nothing but the checkpoint keeps a row from being applied twice. */
class ExactlyOnceTest {
    private static final Source LOG = Source.table("log", "n int4");
    private static final String TABLE = "CREATE TABLE log (n int)";
    private static final String CHECKPOINTS = "trestle_replicat.checkpoints";
    private static final String OURS =
            "FROM pg_stat_activity WHERE datname = current_database()" + " AND application_name = 'trestle'";

    @Test
    void eachTargetTransactionStartsWithTheMarker() {
        try (Rig rig = Rig.create(TABLE, "SELECT pg_create_logical_replication_slot('marks', 'test_decoding')")) {
            rig.transaction(LOG.insert(1))
                    .drain()
                    .transaction(LOG.insert(2))
                    .drain()
                    .stop();
            List<String> log = rig.db.rows("SELECT data FROM pg_logical_slot_get_changes('marks', NULL, NULL)");
            assertThat(log).anyMatch(line -> line.startsWith("table public.log: INSERT"));
            for (int i = 0; i < log.size(); i++) {
                if (log.get(i).startsWith("BEGIN") && !log.get(i + 1).startsWith("COMMIT")) {
                    assertThat(log.get(i + 1)).startsWith("message: transactional: 1 prefix: trestle.replicat");
                }
            }
            assertThat(log).anyMatch(line -> line.endsWith("content:REP1"));
        }
    }

    @Test
    void aTwinIsFenced() {
        try (Rig rig = Rig.create(TABLE).transaction(LOG.insert(1)).drain();
                Rig twin = new Rig(rig.db).reading(rig).drain()) {
            rig.transaction(LOG.insert(2)).publish();
            Rig.await(() -> !rig.status().isAlive() || !twin.status().isAlive());
            assertThat(rig.status().detail() + twin.status().detail()).containsOnlyOnce("APPLY-022");
            assertThat(rig.rows("log")).containsExactly("1", "2");
        }
    }

    @Test
    void groupsOfOneNameOnDifferentTrailsKeepTheirOwnRows() {
        try (Rig rig = Rig.create(TABLE).transaction(LOG.insert(1)).drain();
                Rig other = new Rig(rig.db).transaction(LOG.insert(2)).drain()) {
            rig.transaction(LOG.insert(3)).drain();
            other.transaction(LOG.insert(4)).drain();
            assertThat(rig.rows("log")).containsExactly("1", "2", "3", "4");
        }
    }

    @Test
    void aStartWaitsForItsPredecessorsCommit() throws SQLException {
        try (Rig rig = Rig.create(TABLE).transaction(LOG.insert(1)).drain().stop();
                Connection predecessor = rig.db.connect();
                Statement statement = predecessor.createStatement()) {
            TrailPosition first = rig.checkpoint().input().position();
            long second = rig.transaction(LOG.insert(2))
                    .drain()
                    .stop()
                    .checkpoint()
                    .input()
                    .position()
                    .rba();
            rig.db.execute("DELETE FROM log WHERE n = 2", "UPDATE " + CHECKPOINTS + " SET rba = " + first.rba());
            statement.execute("BEGIN; UPDATE " + CHECKPOINTS + " SET rba = " + second + "; INSERT INTO log VALUES (2)");
            rig.add(Map.of(), first).transaction(LOG.insert(3)).launch();
            Rig.await(() -> rig.db.number("SELECT count(*) " + OURS + " AND wait_event_type = 'Lock'") == 1);
            statement.execute("COMMIT");
            assertThat(rig.drain().rows("log")).containsExactly("1", "2", "3");
        }
    }

    @Test
    void aGroupThatIsAddedAgainResumesUnlessRepositioned() {
        try (Rig rig = Rig.create(TABLE).transaction(LOG.insert(1)).drain().stop()) {
            rig.add(Map.of(), TrailPosition.START)
                    .transaction(LOG.insert(2))
                    .drain()
                    .stop();
            assertThat(rig.rows("log")).containsExactly("1", "2");
            rig.add(Map.of(Groups.REPOSITIONED, "a"), TrailPosition.START)
                    .drain()
                    .stop();
            rig.transaction(LOG.insert(3)).drain().stop();
            rig.add(Map.of(), TrailPosition.START).drain();
            assertThat(rig.rows("log")).containsExactly("1", "1", "2", "2", "3");
        }
    }

    @Test
    void aRestoredTargetIsCaughtUpOrRefusedButNeverSkippedOver() {
        try (Rig rig = Rig.create(TABLE).transaction(LOG.insert(1)).drain().stop()) {
            String restore = "DELETE FROM log WHERE n > 1; DELETE FROM " + CHECKPOINTS + ";" + "INSERT INTO "
                    + CHECKPOINTS + " TABLE backup";
            rig.db.execute("CREATE TABLE backup AS TABLE " + CHECKPOINTS);
            rig.transaction(LOG.insert(2)).drain().stop().db.execute(restore);
            assertThat(rig.drain().stop().rows("log")).containsExactly("1", "2");
            assertThat(rig.report()).contains("the target has gone back");

            rig.add(Map.of(Groups.REPOSITIONED, "a"), rig.checkpoint().input().position());
            rig.transaction(LOG.insert(3)).drain().stop().db.execute(restore);
            assertThat(rig.outcome()).contains("APPLY-025", "before the last ALTER");
            rig.db.execute("DROP SCHEMA trestle_replicat CASCADE");
            assertThat(rig.outcome()).contains("APPLY-025", "has no row for REP1", "EXTSEQNO");
            assertThat(rig.rows("log")).containsExactly("1");
        }
    }

    @Test
    void aCrashOfATargetThatCommitsLazilyIsWaitedOutAndTakesNothingBack() {
        try (PostgresServer server = PostgresServer.start("synchronous_commit=off", "wal_writer_delay=10s")) {
            Database db = server.createDatabase();
            db.execute(TABLE, "CHECKPOINT");
            try (Rig rig = new Rig(db).transaction(LOG.insert(1)).drain()) {
                server.crash();
                rig.transaction(LOG.insert(2)).publish();
                Rig.await(() -> rig.status().detail().startsWith("Waiting for database"));
                server.startAgain();
                assertThat(rig.drain().rows("log")).containsExactly("1", "2");
                assertThat(rig.report()).doesNotContain("gone back", "\tat ");
                assertThat(rig.command("STATS")).containsPattern("Total inserts +2.00");
                Rig.await(() -> rig.status().detail().isEmpty());
            }
        }
    }

    @Test
    void aCommitThatGetsNoAnswerIsNeitherRepeatedNorLeftUncounted() {
        try (PostgresServer server = PostgresServer.start()) {
            Database db = server.createDatabase();
            db.execute(TABLE);
            try (Rig rig = new Rig(db).transaction(LOG.insert(1)).drain()) {
                // A commit that waits for a standby is already durable, and its client has not heard.
                db.execute("ALTER SYSTEM SET synchronous_standby_names = 'absent'", "SELECT pg_reload_conf()");
                int last = 1;
                while (db.number("SELECT count(*) " + OURS + " AND wait_event = 'SyncRep'") == 0) {
                    if (rig.applied() == last) {
                        rig.transaction(LOG.insert(++last)).publish();
                    }
                }
                db.execute(
                        "SELECT pg_terminate_backend(pid) " + OURS,
                        "ALTER SYSTEM RESET synchronous_standby_names",
                        "SELECT pg_reload_conf()");
                assertThat(rig.drain().db.count("log")).isEqualTo(last);
                assertThat(rig.command("STATS")).containsPattern("Total inserts +" + last + ".00");
            }
        }
    }

    @Test
    void aDeadlockIsTriedAgain() throws SQLException {
        Source t = Source.table("t", "id int4 key", "v text");
        try (Rig rig = Rig.create("CREATE TABLE t (id int PRIMARY KEY, v text)", "INSERT INTO t VALUES (1), (2)");
                Connection other = rig.db.connect();
                Statement statement = other.createStatement()) {
            statement.execute("SET deadlock_timeout = '1h'; BEGIN; UPDATE t SET v = 'other' WHERE id = 2");
            rig.transaction(t.update(1, "a"), t.update(2, "b")).start();
            Rig.await(() -> rig.db.number("SELECT count(*) " + OURS + " AND wait_event_type = 'Lock'") == 1);
            statement.execute("UPDATE t SET v = 'other' WHERE id = 1; COMMIT");
            assertThat(rig.drain().rows("t")).containsExactly("1|a", "2|b");
        }
    }

    @Test
    void aLockIsWaitedOutAndShown() throws SQLException {
        try (Rig rig = Rig.create(
                        "CREATE TABLE gate ()",
                        "CREATE FUNCTION pass() RETURNS bool LANGUAGE plpgsql SET lock_timeout = '10ms'"
                                + " AS 'BEGIN LOCK public.gate; RETURN true; END'",
                        "CREATE TABLE log (n int CHECK (pass()))");
                Connection other = rig.db.connect();
                Statement statement = other.createStatement()) {
            statement.execute("BEGIN; LOCK gate");
            rig.transaction(LOG.insert(1)).start();
            Rig.await(() -> rig.status().detail().startsWith("Waiting for a lock"));
            statement.execute("COMMIT");
            assertThat(rig.drain().rows("log")).containsExactly("1");
            Rig.await(() -> rig.status().detail().isEmpty());
        }
    }

    @Test
    void aTransactionThatIsAbandonedLeavesNothing() {
        try (Rig rig = Rig.create(TABLE).limits(Rig.CRAMPED)) {
            rig.transaction(LOG.insert(-1)).begin().write(LOG.insert(0)).drain();
            rig.write(Event.End.ABANDON).begin().write(inserts(500)).publish();
            Rig.await(() -> locks(rig) > 0);
            assertThat(rig.rows("log")).containsExactly("-1");
            rig.write(Event.End.ABANDON).transaction(inserts(500)).drain();
            assertThat(rig.db.count("log")).isEqualTo(501);
            assertThat(rig.command("STATS")).containsPattern("Total inserts +501.00");
        }
    }

    @Test
    void locksAreLetGoWhileTheRestOfATransactionDoesNotCome() {
        try (Rig rig = Rig.create(TABLE).limits(new Limits(Rig.CRAMPED.batchBytes(), Duration.ZERO))) {
            rig.begin().write(inserts(500)).start();
            Rig.await(() -> rig.db.number("SELECT pg_relation_size('log')") > 0 && locks(rig) == 0);
            assertThat(rig.write(LOG.insert(-1), Event.End.COMMIT).drain().db.count("log"))
                    .isEqualTo(501);
        }
    }

    @Test
    void unmappedTablesMoveTheCheckpointButIdlingWritesNothing() {
        Source unmapped = Source.table("unmapped", "n int4");
        try (Rig rig = Rig.create(TABLE).parameters("MAP public.log, TARGET public.log;")) {
            rig.start().transaction(unmapped.insert(1)).drain();
            String version = rig.db.value("SELECT xmin FROM " + CHECKPOINTS);
            Rig.await(() -> rig.checkpoint().input().position().rba() > 0);
            assertThat(rig.db.value("SELECT rba, source_position FROM " + CHECKPOINTS))
                    .isEqualTo(rig.checkpoint().input().position().rba() + "|1");
            assertThat(rig.stop().status().state()).isEqualTo(State.STOPPED);
            assertThat(rig.db.value("SELECT xmin FROM " + CHECKPOINTS)).isEqualTo(version);
        }
    }

    @Test
    void theCheckpointTableIsTheGroupsElseThatOfGlobals() {
        try (Rig rig = Rig.create(TABLE)) {
            rig.file("GLOBALS", "CHECKPOINTTABLE GGADMIN.CKPT\n");
            rig.add(Map.of(Groups.NODBCHECKPOINT, ""), TrailPosition.START);
            rig.transaction(LOG.insert(1)).drain().stop();
            assertThat(rig.db.count("ggadmin.ckpt")).isOne();
            assertThat(rig.report()).contains("NODBCHECKPOINT has no effect", "created checkpoint table");
            rig.add(Map.of(Groups.CHECKPOINTTABLE, "public.log"), TrailPosition.START);
            assertThat(rig.outcome()).contains("public.log is not one of Trestle's checkpoint tables");
            rig.db.execute("UPDATE ggadmin.ckpt SET format = 2");
            assertThat(rig.add(Map.of(), TrailPosition.START).outcome()).contains("newer release");
        }
    }

    private static Event.Change[] inserts(int count) {
        return IntStream.range(0, count).mapToObj(LOG::insert).toArray(Event.Change[]::new);
    }

    private static long locks(Rig rig) {
        return rig.db.number(
                "SELECT count(*) FROM pg_locks WHERE relation = 'log'::regclass AND pid IN (SELECT pid " + OURS + ")");
    }
}
