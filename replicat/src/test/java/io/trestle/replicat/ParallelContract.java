package io.trestle.replicat;

import static org.assertj.core.api.Assertions.assertThat;

import io.trestle.database.target.Rejected;
import io.trestle.database.target.Step;
import io.trestle.database.target.TargetTable;
import io.trestle.model.Event;
import io.trestle.model.Event.Change;
import io.trestle.replicat.fold.Folder;
import io.trestle.replicat.parallel.Dependencies;
import io.trestle.runtime.Group;
import io.trestle.runtime.Groups;
import io.trestle.trail.TrailPosition;
import io.trestle.trail.TrailReader;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Parallel and coordinated apply, on a target that has them. */
interface ParallelContract extends Contract {
    String FOUR = "APPLY_PARALLELISM 4\nGROUPTRANSOPS 1\n";
    String FIRING = "DBOPTIONS NOSUPPRESSTRIGGERS\nINDEPENDENTTRIGGERS\n";
    Source LOG = Source.table("log", "n int4");
    Source USERS = Source.table("users", "id int4 key", "u int4");
    String USERS_TABLE = "CREATE TABLE users (id int PRIMARY KEY, u int UNIQUE)";

    /** Makes a table {@code names} whose key {@code name} ignores case and accents. */
    String[] caselessTable();

    /**
     * Gives {@code t} a trigger that adds 1 to {@code total.n} for each insert. For the row 1 it first waits until it
     * has done so for the row 2, whether or not that was committed.
     */
    String[] crossingTrigger();

    /** SQLEXECs that have a session wait long for locks, and add 10 for each insert into {@code t}, in place of 1. */
    String sessionSettings();

    /** The default checkpoint table. */
    String checkpoints();

    /** For each of the changes, in a batch of its own, whether it waits. None of them is committed. */
    private static List<Boolean> waits(Session session, Change... changes) {
        return waits(session, false, Arrays.stream(changes).map(List::of).toList());
    }

    private static List<Boolean> waits(Session session, boolean bold, List<List<Change>> batches) {
        Dependencies dependencies = new Dependencies();
        dependencies.beBold(bold);
        dependencies.committedBefore(dependencies.nextBatch());
        List<Boolean> waits = new ArrayList<>();
        for (List<Change> batch : batches) {
            for (Change change : batch) {
                TargetTable table =
                        session.bind(change.table(), change.table().name().table());
                waits.add(dependencies.mustWait(table, change, false));
            }
            dependencies.nextBatch();
        }
        return waits;
    }

    @Test
    default void changesDependOnEachOtherByKeysAsTheTargetComparesThem() throws SQLException {
        Source names = Source.table("names", "name text key");
        Source prices = Source.table("prices", "id int4 key", "p numeric");
        try (Rig rig = rig(
                        TABLE,
                        USERS_TABLE,
                        "CREATE TABLE prices (id int PRIMARY KEY, p decimal(9,3) UNIQUE)",
                        "CREATE TABLE log (n int)");
                Session on = new Session(rig)) {
            rig.db.execute(caselessTable());
            assertThat(waits(on, T.insert(1, "a"), T.update(2, "a"), T.update(1, "b"), T.delete(2)))
                    .containsExactly(false, false, true, true);
            Change handsOver = USERS.change(Source.row(1, 5), Source.row(1, 9));
            assertThat(waits(on, handsOver, USERS.insert(2, 5), USERS.insert(3, 9), USERS.insert(4, 6)))
                    .containsExactly(false, true, true, false);
            assertThat(waits(on, USERS.update(1, 9), USERS.insert(2, 5), T.insert(2, "a")))
                    .as("the old value is not logged")
                    .containsExactly(false, true, false);
            assertThat(waits(on, USERS.insert(1, null), USERS.insert(2, null), USERS.delete(3)))
                    .containsExactly(false, false, false);
            assertThat(waits(on, names.delete("Ann"), names.insert("ANN "), names.insert("Bob"), names.insert("Böb")))
                    .containsExactly(false, true, false, true);
            assertThat(waits(on, prices.delete(1, "1.5"), prices.insert(2, "1.50"), prices.insert(3, "2.5")))
                    .containsExactly(false, true, false);
            assertThat(waits(on, LOG.insert(1), LOG.insert(2), LOG.delete(3), LOG.insert(4)))
                    .containsExactly(false, false, true, true);
            assertThat(waits(on, T.change(Source.row(1, "a"), Source.row(2, "a")), USERS.insert(7, 7)))
                    .containsExactly(true, true);
            assertThat(waits(on, T.truncate(), USERS.insert(7, 7))).containsExactly(true, true);
        }
    }

    @Test
    default void uniqueValuesAreLeftToTheTargetUnlessThatCouldHideAnError() throws SQLException {
        try (Rig rig = rig(USERS_TABLE);
                Session on = new Session(rig)) {
            List<Change> first = List.of(USERS.update(1, 9));
            assertThat(waits(
                            on, true, List.of(first, List.of(USERS.update(2, 5), USERS.delete(3), USERS.insert(4, 6)))))
                    .containsExactly(false, false, false, false);
            assertThat(waits(on, true, List.of(first, List.of(USERS.update(1, 9), USERS.delete(2)))))
                    .as("the row that waits keeps its value")
                    .containsExactly(false, true, false);
            assertThat(waits(
                            on, true, List.of(first, List.of(USERS.update(1, 8), USERS.insert(3, 3), USERS.delete(2)))))
                    .as("it may take the value of the deleted one")
                    .containsExactly(false, true, false, true);
        }
    }

    /** The second batch's changes that need not wait come first, as on its own connection. */
    @Test
    default void noChangeThatRunsAheadHidesAnError() throws SQLException {
        TableKind kind = TableKind.UNIQUE_VALUE;
        int refused = 0;
        try (Rig rig = rig(subject().foldingTables().get(kind));
                Connection connection = rig.db.connect();
                Session on = new Session(rig)) {
            for (History history : History.of(kind, FoldingContract.SEEDS)) {
                history.populate(connection);
                TargetTable table = on.bind(history.definition(), "t");
                Dependencies dependencies = new Dependencies();
                dependencies.beBold(true);
                dependencies.committedBefore(dependencies.nextBatch());
                Folder ahead = new Folder(Folder.Mode.NONE);
                Folder inTurn = new Folder(Folder.Mode.NONE);
                for (Change change : history.transactions.get(0)) {
                    dependencies.mustWait(table, change, false);
                    ahead.add(table, change);
                }
                dependencies.nextBatch();
                history.transactions.stream()
                        .skip(1)
                        .flatMap(List::stream)
                        .forEach(change ->
                                (dependencies.mustWait(table, change, false) ? inTurn : ahead).add(table, change));
                try {
                    on.target.commit(Stream.of(List.<Step>of(on.opening()), ahead.finish(), inTurn.finish())
                            .flatMap(List::stream)
                            .toList());
                    assertThat(history.isGood()).as("%s", history).isTrue();
                    assertThat(kind.state(connection)).as("%s", history).isEqualTo(history.state);
                } catch (Rejected refusal) {
                    on.target.rollback();
                    refused++;
                }
            }
        }
        assertThat(refused).isBetween(1, FoldingContract.SEEDS - 1);
    }

    @Test
    default void aUniqueValueThatIsHandedOnAndAKeyInAnotherCaseArriveInOrder() {
        Source names = Source.table("names", "name text key");
        try (Rig rig = rig(USERS_TABLE)) {
            rig.db.execute(caselessTable());
            rig.parameters(FOUR + rig.all()).transaction(USERS.insert(0, 5), names.insert("ann"));
            for (int id = 1; id <= 20; id++) {
                String was = id % 2 == 1 ? "ann" : "ANN";
                rig.transaction(USERS.update(id - 1, 100 + id), names.delete(was));
                rig.transaction(USERS.insert(id, 5), names.insert(was.equals("ann") ? "ANN" : "ann"));
            }
            rig.drain();
            assertThat(rig.rows("users")).hasSize(21).contains("20|5", "19|120");
            assertThat(rig.rows("names")).containsExactly("ann");
            assertThat(rig.command("STATS")).containsPattern(" [01] fallbacks");
            assertThat(rig.status().detail()).isEqualTo("Parallel apply over 4 connections");
            assertThat(rig.db.count(checkpoints())).isEqualTo(1);
        }
    }

    @Test
    default void aChildWaitsForItsParentAndAParentForItsChildren() {
        Source child = Source.table("child", "id int4 key", "parent int8");
        try (Rig rig = rig(
                TABLE, "CREATE TABLE child (id int PRIMARY KEY, parent int, FOREIGN KEY (parent) REFERENCES t (id))")) {
            rig.parameters(FOUR + "DBOPTIONS NOSUPPRESSTRIGGERS\n" + rig.all());
            for (int id = 11; id <= 19; id++) {
                rig.transaction(T.insert(id, "a"));
            }
            rig.drain();
            assertThat(rig.command("STATS")).contains("; 0 waited");
            rig.stop();
            for (int id = 21; id <= 29; id++) {
                rig.transaction(T.insert(id, "a")).transaction(child.insert(id, id));
            }
            rig.transaction(child.delete(29)).transaction(T.delete(29)).drain();
            assertThat(rig.rows("child")).hasSize(8);
            assertThat(rig.command("STATS")).contains("20 changes", " 0 fallbacks");
        }
    }

    @Test
    default void aDeadlockWithTheOrderOfCommitsEndsByItselfThoughSqlexecSetsLongWaits() {
        try (Rig rig = rig(TABLE, "CREATE TABLE total (n int)", "INSERT INTO total VALUES (0)")) {
            rig.db.execute(crossingTrigger());
            rig.parameters(FOUR + sessionSettings() + FIRING + rig.all());
            rig.transaction(T.insert(1, "a")).transaction(T.insert(2, "b")).drain();
            assertThat(rig.rows("t")).containsExactly("1|a", "2|b");
            assertThat(rig.rows("total")).containsExactly("20");
            assertThat(rig.command("STATS")).containsPattern(" [1-9] fallbacks");
            assertThat(rig.report()).contains("a lock, which another of them may have held");
        }
    }

    @Test
    default void whatSqlexecSetsHoldsOnEveryConnection() {
        try (Rig rig = rig(TABLE, "CREATE TABLE total (n int)", "INSERT INTO total VALUES (0)")) {
            rig.db.execute(crossingTrigger());
            rig.parameters(FOUR + sessionSettings() + FIRING + rig.all());
            rig.transaction(T.insert(3, "a")).drain();
            assertThat(rig.command("STATS")).contains("1 changes in 1 batches");
            assertThat(rig.rows("total")).containsExactly("10");
        }
    }

    @Test
    default void anErrorStopsAtItsTransactionAndNoLaterOneIsCommitted() {
        try (Rig rig = rig(TABLE)) {
            rig.parameters(FOUR + rig.all());
            for (int id = 1; id <= 9; id++) {
                rig.transaction(id == 4 ? T.delete(99) : T.insert(id, "a"));
            }
            assertThat(rig.outcome()).contains("APPLY-010", "id=99");
            assertThat(rig.rows("t")).containsExactly("1|a", "2|a", "3|a");
            rig.parameters(FOUR + "REPERROR (DEFAULT, DISCARD)\n" + rig.all()).drain();
            assertThat(rig.rows("t")).hasSize(8);
        }
    }

    @Test
    default void whatThreadsHaveCommittedIsNotAppliedAgainUnderOtherThreads() {
        try (Rig rig = rig(TABLE, "CREATE TABLE log (n int)")) {
            String maps =
                    "MAP public.t, TARGET %1$s.t, THREADRANGE (%%s); MAP public.log, TARGET %1$s.log, THREAD (%%s);"
                            .formatted(rig.db.schema());
            rig.add(Map.of(Groups.COORDINATED, "9"), TrailPosition.START).parameters(maps.formatted("1-4", 5));
            for (int id = 1; id <= 100; id++) {
                rig.transaction(T.insert(id, "a"), LOG.insert(id), id == 50 ? T.delete(999) : T.update(id, "b"));
            }
            rig.transaction(T.change(Source.row(1, "b"), Source.row(1001, "b")), LOG.insert(101));
            assertThat(rig.outcome()).contains("APPLY-010", "id=999");
            assertThat(rig.applied()).isEqualTo(49);
            assertThat(rig.db.count("log")).isEqualTo(100);
            assertThat(rig.db.count("t WHERE id > 50")).isBetween(1L, 49L);

            rig.db.execute("INSERT INTO t VALUES (999, 'mended')");
            rig.parameters(maps.formatted("2-4", 9)).drain();
            assertThat(rig.db.value("SELECT count(*), count(DISTINCT n) FROM log"))
                    .isEqualTo("101|101");
            assertThat(rig.db.value("SELECT count(*), max(id) FROM t WHERE v = 'b'"))
                    .isEqualTo("99|1001");

            rig.transaction(IntStream.range(2000, 2200)
                            .mapToObj(id -> T.insert(id, "c"))
                            .toList())
                    .drain();
            assertThat(rig.command("STATS")).contains("200 changes in 1 batches; 0 waited");
            assertThat(rig.stop().parameters(maps.formatted("1-10", 1)).outcome())
                    .contains("APPLY-031", "MAXTHREADS is 9");
        }
    }

    /** Stops at the 50th of 100 transactions, when a thread has given {@code log} the rows of all. */
    private static void failHalfway(Rig rig, String logsTarget) {
        rig.add(Map.of(Groups.COORDINATED, "2"), TrailPosition.START)
                .parameters("MAP public.log, TARGET " + logsTarget + ", THREAD (2);\n" + rig.all());
        for (int id = 1; id <= 100; id++) {
            rig.transaction(LOG.insert(id), id == 50 ? T.delete(999) : T.insert(id, "a"));
        }
        assertThat(rig.outcome()).contains("APPLY-010", "id=999");
        assertThat(rig.db.count("log")).isEqualTo(100);
    }

    /** Moves the group to the start of a transaction, as ALTER does. */
    private static Rig moveTo(Rig rig, int transaction) {
        try (TrailReader reader = new TrailReader(rig.trail(), TrailPosition.START)) {
            Event event;
            do {
                event = reader.next();
            } while (!(event instanceof Event.Begin begin && begin.position().equals("" + transaction)));
            return rig.add(
                    Map.of(Groups.COORDINATED, "2", Groups.REPOSITIONED, "to " + transaction), reader.eventPosition());
        }
    }

    @Test
    default void whatThreadsHaveCommittedIsNotAppliedAgainUnderAnotherSpellingOfItsTable() {
        try (Rig rig = rig(TABLE, "CREATE TABLE log (n int)")) {
            failHalfway(rig, rig.db.schema() + ".LOG");
            rig.db.execute("INSERT INTO t VALUES (999, 'mended')");
            rig.parameters(rig.all()).drain();
            assertThat(List.of(rig.db.count("log"), rig.db.count("t"))).containsExactly(100L, 99L);
        }
    }

    @Test
    default void movingOnRepeatsNothingThatThreadsHaveCommittedButMovingBackDoes() {
        try (Rig rig = rig(TABLE, "CREATE TABLE log (n int)")) {
            failHalfway(rig, rig.db.schema() + ".log");
            moveTo(rig, 51).drain().stop();
            assertThat(List.of(rig.db.count("log"), rig.db.count("t"))).containsExactly(100L, 99L);

            rig.db.execute("DELETE FROM log WHERE n > 90", "DELETE FROM t WHERE id > 90");
            moveTo(rig, 91).drain();
            assertThat(List.of(rig.db.count("log"), rig.db.count("t"))).containsExactly(100L, 99L);
        }
    }

    @Test
    default void aGroupThatIsAddedAgainWhereItStoodAppliesAllAgain() {
        try (Rig rig = rig(TABLE, "CREATE TABLE log (n int)")) {
            rig.add(Map.of(Groups.COORDINATED, "2"), TrailPosition.START)
                    .parameters("MAP public.log, TARGET " + rig.db.schema() + ".log, THREAD (2);\n" + rig.all());
            rig.begin().write(T.delete(999));
            IntStream.range(0, 100).forEach(n -> rig.write(LOG.insert(n)));
            assertThat(rig.write(Event.End.COMMIT).outcome()).contains("APPLY-010");
            assertThat(rig.db.count("log")).isEqualTo(100);

            rig.db.execute("DELETE FROM log", "INSERT INTO t VALUES (999, 'mended')");
            rig.add(Map.of(Groups.REPOSITIONED, "anew"), TrailPosition.START).drain();
            assertThat(rig.db.count("log")).isEqualTo(100);
        }
    }

    @Test
    default void aSkippedTransactionKeepsOnlyWhatNoThreadHasApplied() {
        try (Rig rig = rig(TABLE, USERS_TABLE)) {
            rig.add(Map.of(Groups.COORDINATED, "2"), TrailPosition.START)
                    .parameters("MAP public.t, TARGET " + rig.db.schema() + ".t, THREAD (2);\n" + rig.all());
            IntStream.range(0, 100).forEach(id -> (id == 0 ? rig.begin() : rig).write(T.insert(id, "a")));
            rig.write(USERS.delete(1), Event.End.COMMIT);
            assertThat(rig.outcome()).contains("APPLY-010");
            rig.startingWith(Group.SKIPTRANSACTION).drain();
            assertThat(rig.db.count("t")).isEqualTo(100);
            assertThat(rig.command("STATS"))
                    .containsPattern("discards +1.00")
                    .doesNotContainPattern("discards +100.00");
        }
    }

    @Test
    default void callsSeeAllEarlierChangesAndConflictsKeepToOneConnection() {
        try (Rig rig = rig(TABLE, USERS_TABLE)) {
            String counting =
                    "MAP public.users, TARGET %1$s.users, SQLEXEC (ID q, QUERY 'SELECT count(*) AS n FROM %1$s.t',"
                            + " NOPARAMS), COLMAP (USEDEFAULTS, u = q.n);\n";
            rig.parameters(FOUR + counting.formatted(rig.db.schema()) + rig.all());
            for (int id = 1; id <= 20; id++) {
                rig.transaction(id % 10 == 0 ? USERS.insert(id, 0) : T.insert(id, "a"));
            }
            assertThat(rig.drain().rows("users")).containsExactly("10|9", "20|18");
            assertThat(rig.command("STATS")).contains("18 changes in 18 batches");

            rig.stop()
                    .parameters(FOUR + "MAP public.t, TARGET " + rig.db.schema()
                            + ".t, RESOLVECONFLICT (INSERTROWEXISTS, (DEFAULT, OVERWRITE));")
                    .transaction(T.insert(1, "b"))
                    .drain();
            assertThat(rig.rows("t")).contains("1|b");
            assertThat(rig.report()).contains("parallel apply keeps to one connection, since conflicts are looked for");
        }
    }
}
