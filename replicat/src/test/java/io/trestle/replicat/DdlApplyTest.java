package io.trestle.replicat;

import static org.assertj.core.api.Assertions.assertThat;

import io.trestle.fixture.Database;
import io.trestle.fixture.Flavor;
import io.trestle.fixture.MysqlServer;
import io.trestle.model.Column;
import io.trestle.model.DataKind;
import io.trestle.model.Ddl;
import io.trestle.model.Event;
import io.trestle.model.TableName;
import io.trestle.model.schema.ColumnDefault;
import io.trestle.model.schema.ColumnSchema;
import io.trestle.model.schema.SchemaChange;
import io.trestle.model.schema.SchemaChange.RenameTable;
import io.trestle.runtime.Group;
import io.trestle.runtime.Veil;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Schema changes in the trail, where they can be applied and where not, and with the connection cut around them. */
class DdlApplyTest {
    private static final String CREATE = "CREATE TABLE %s (id int PRIMARY KEY)";
    private static final Source T = Source.table("t", "id int4 key");
    private static final Source WIDER = Source.table("t", "id int4 key", "c int4");

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL_8"})
    void aSwapHappensOnceWhereverTheConnectionIsCut(Flavor flavor) throws SQLException {
        try (Database db = mysql(flavor, "a", "b");
                Rig rig = new Rig(db)) {
            db.execute("INSERT INTO a VALUES (1)", "INSERT INTO b VALUES (2)");
            rig.transaction().drain();
            Event.Notice swap = ddl(
                    flavor.isMariadb() ? "mariadb" : "mysql",
                    "RENAME TABLE a TO x, b TO a, x TO b",
                    new RenameTable(name("a"), name("x")),
                    new RenameTable(name("b"), name("a")),
                    new RenameTable(name("x"), name("b")));

            cutAround(
                    rig,
                    "a",
                    "RENAME TABLE",
                    swap,
                    Source.table("a", "id int4 key").insert(3));

            assertThat(rig.rows("a")).containsExactly("2", "3");
            assertThat(rig.rows("b")).containsExactly("1");
            assertThat(db.rows("SHOW TABLES")).containsExactly("a", "b", "trestle_replicat_checkpoints");
        }
    }

    @Test
    void aTransactionOfRowsAndSeveralStatementsIsAppliedOnceWhereDdlCommits() throws SQLException {
        try (Database db = mysql(Flavor.MARIADB, "t", "u");
                Rig rig = new Rig(db)) {
            rig.transaction().drain();

            cutAround(
                    rig,
                    "u",
                    "ALTER TABLE",
                    T.insert(1),
                    addColumn("t", "7"),
                    WIDER.insert(2, 2),
                    addColumn("u", "8"),
                    ddl("postgresql", "ALTER TABLE t RENAME TO v", new RenameTable(name("t"), name("v"))),
                    Source.table("v", "id int4 key", "c int4").insert(3, 3));

            assertThat(rig.rows("v")).containsExactly("1|7", "2|2", "3|3");
            // The old rows' value is a default for one statement only.
            db.execute("INSERT INTO u (id) VALUES (1)");
            assertThat(rig.rows("u")).containsExactly("1|null");
            assertThat(stats(rig)).contains("Operations 3.00", "Applied operations 3.00", "Errors 0.00");
        }
    }

    @Test
    void parallelBatchesNeitherOvertakeAStatementNorAreOvertakenByIt() {
        try (Rig rig = Rig.create(CREATE.formatted("t"))) {
            rig.parameters(ParallelContract.FOUR + "DDL INCLUDE MAPPED\n" + rig.all());
            IntStream.range(0, 20).forEach(id -> rig.transaction(T.insert(id)));
            rig.begin().write(T.insert(20), addColumn("mysql", "t", "7"), WIDER.insert(21, 8), Event.End.COMMIT);
            IntStream.range(22, 42).forEach(id -> rig.transaction(WIDER.insert(id, 8)));

            rig.drain();

            assertThat(rig.db.rows("SELECT c, min(id), max(id), count(*) FROM t GROUP BY c ORDER BY c"))
                    .containsExactly("7|0|20|21", "8|21|41|21");
            assertThat(rig.command("STATS")).contains("40 changes in 40 batches", " 0 fallbacks");
        }
    }

    @Test
    void aStatementThatWasAppliedIsNotRepeatedWhenTheTrailBringsItsTransactionAgain() {
        try (Database db = mysql(Flavor.MARIADB, "t");
                Rig rig = new Rig(db)) {
            Event[] opening = {T.insert(1), addColumn("t", "7"), WIDER.insert(2, 2)};
            rig.begin().write(opening).write(Event.End.ABANDON);
            rig.begin().write(opening).write(WIDER.insert(3, 3), Event.End.COMMIT);

            assertThat(rig.drain().rows("t")).containsExactly("1|7", "2|2", "3|3");
        }
    }

    @Test
    void whereDdlIsTransactionalItGoesWithItsRows() {
        try (Rig rig = Rig.create(CREATE.formatted("t"))) {
            Event[] opening = {T.insert(1), addColumn("mysql", "t", "7"), WIDER.insert(2, 2)};
            rig.begin().write(opening).write(Event.End.ABANDON);
            rig.begin().write(opening).write(WIDER.insert(2, 3), Event.End.COMMIT);
            assertThat(rig.outcome()).contains("APPLY-011");
            assertThat(rig.db.rows("SELECT count(*) FROM information_schema.columns WHERE table_name = 't'"))
                    .containsExactly("1");

            rig.parameters("REPERROR (DEFAULT, IGNORE)\n" + rig.all());
            assertThat(rig.drain().rows("t")).containsExactly("1|7", "2|2");
        }
    }

    @Test
    void whatCannotBeTranslatedStopsBeforeItAndIsSkippedWithoutItsRows() {
        try (Database db = mysql(Flavor.MARIADB, "t");
                Rig rig = new Rig(db)) {
            rig.begin().write(T.insert(1), odd("ALTER TABLE t ADD c odd"), WIDER.insert(2, 2));
            rig.write(odd("ALTER TABLE t ODDER"), WIDER.insert(3, 3), Event.End.COMMIT);

            assertThat(rig.outcome()).contains("DDL-101", "ALTER TABLE t ADD c odd", "START REPLICAT REP1, SKIPDDL");
            assertThat(rig.outcome()).contains("DDL-101");
            db.execute("ALTER TABLE t ADD c int");
            assertThat(rig.startingWith(Group.SKIPDDL).outcome()).contains("DDL-101", "ODDER");
            assertThat(rig.startingWith(Group.SKIPDDL).drain().rows("t")).containsExactly("1|null", "2|2", "3|3");
        }
    }

    @Test
    void severalStatementsOfOneTransactionCanBeSkippedThoughItIsRolledBackEachTime() {
        try (Rig rig = Rig.create(CREATE.formatted("t"))) {
            Event.Notice odd = ddl("mysql", "ALTER TABLE t ODD", new SchemaChange.Untranslatable(name("t"), "odd"));
            rig.begin().write(T.insert(1), odd, T.insert(2), odd, T.insert(3), Event.End.COMMIT);

            assertThat(rig.outcome()).contains("DDL-101");
            assertThat(rig.startingWith(Group.SKIPDDL).outcome()).contains("DDL-101");
            assertThat(rig.rows("t")).isEmpty();
            assertThat(rig.startingWith(Group.SKIPDDL).drain().rows("t")).containsExactly("1", "2", "3");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SQLITE", "H2"})
    void aTargetThatTakesNoDdlStopsAndGoesOnOnceItIsAlteredByHand(EmbeddedSubject engine) {
        try (Database db = engine.createDatabase();
                Rig rig = new Rig(db)) {
            db.execute(CREATE.formatted("t"));
            rig.transaction(T.insert(1));
            rig.begin().write(addColumn("t", "7"), WIDER.insert(2, 2), Event.End.COMMIT);

            assertThat(rig.outcome()).contains("DDL-101", "SKIPDDL");
            db.execute("ALTER TABLE t ADD c int DEFAULT 7");
            assertThat(rig.startingWith(Group.SKIPDDL).drain().rows("t")).containsExactly("1|7", "2|2");
        }
    }

    @Test
    void aTargetThatIsNoCopyOfItsSourceIsNotChanged() {
        try (Rig rig = Rig.create(CREATE.formatted("t"))) {
            rig.begin().write(addColumn("mysql", "t", "7"), T.insert(1), Event.End.COMMIT);

            rig.parameters("MAP public.t, TARGET public.t, COLMAP (id = id);");
            assertThat(rig.outcome()).contains("DDL-101", "other columns than its source");
            rig.parameters("MAP public.*, TARGET public.t;");
            assertThat(rig.outcome()).contains("DDL-101", "rows of other source tables");
            rig.parameters("DDL INCLUDE MAPPED EXCLUDE OPTYPE ALTER\nMAP public.*, TARGET public.t;");
            assertThat(rig.drain().rows("t")).containsExactly("1");
            assertThat(stats(rig)).contains("Excluded operations 1.00");
        }
    }

    @Test
    void aTargetWithUsedefaultsFollowsChangesToTheColumnsThatItsMapDoesNotName() {
        try (Rig rig = Rig.create("CREATE TABLE t (id int PRIMARY KEY, twice int)")) {
            rig.parameters("MAP public.t, TARGET public.t, COLMAP (USEDEFAULTS, twice = id * 2);");
            rig.begin().write(T.insert(1), addColumn("mysql", "t", "7"), WIDER.insert(2, 3), Event.End.COMMIT);
            assertThat(rig.drain().rows("t")).containsExactly("1|2|7", "2|4|3");

            var rename = new SchemaChange.RenameColumn(name("t"), "ID", "k");
            rig.begin().write(ddl("mysql", "ALTER TABLE t RENAME COLUMN ID TO k", rename), Event.End.COMMIT);
            assertThat(rig.outcome()).contains("DDL-101", "names the column id");
        }
    }

    @Test
    void aTableWithTwoTargetsChangesInBothUnderItsSubstitutions() {
        try (Database db = mysql(Flavor.MARIADB, "one", "two");
                Rig rig = new Rig(db)) {
            rig.parameters("""
                    DDLSUBST 'DEFAULT 7' WITH 'DEFAULT 9'
                    DDLOPTIONS REPORT
                    MAP public.t, TARGET %1$s.one;
                    MAP public.t, TARGET %1$s.two;""".formatted(db.name()));
            rig.begin().write(T.insert(1), addColumn("mariadb", "t", "7"), Event.End.COMMIT);

            assertThat(rig.drain().rows("one")).isEqualTo(rig.rows("two")).containsExactly("1|9");
            assertThat(rig.report())
                    .contains("executing DDL: ALTER TABLE `" + db.name() + "`.`two` ADD c int DEFAULT 9");
        }
    }

    @Test
    void aRefusalIsTreatedAsDdlerrorSays() throws IOException {
        try (Database db = mysql(Flavor.MARIADB, "t", "u");
                Rig rig = new Rig(db)) {
            db.execute("ALTER TABLE t ADD c int", "ALTER TABLE u ADD c int");
            rig.begin().write(addColumn("mariadb", "t", "7"), WIDER.insert(1, 1), Event.End.COMMIT);
            rig.begin().write(addColumn("mariadb", "u", "7"), WIDER.insert(2, 2), Event.End.COMMIT);
            assertThat(rig.outcome()).contains("DDL-102", "Duplicate column", "error 1060", "ADD c int DEFAULT 7");

            // What is changed by hand after a refusal does not pass for the statement's work.
            db.execute("ALTER TABLE t ADD d int");
            assertThat(rig.outcome()).contains("DDL-102");

            Files.writeString(rig.home.resolve("ENCKEYS"), "k 0x" + "01".repeat(32));
            rig.home.keys().useAny();
            rig.parameters("DDLERROR 1060 IGNORE INCLUDE OBJNAME public.t\n"
                    + "DDLERROR DEFAULT DISCARD RETRYOP MAXRETRIES 1 RETRYDELAY 0\n" + rig.all());
            assertThat(rig.drain().rows("t")).containsExactly("1|1|null", "2|2|null");
            assertThat(stats(rig))
                    .contains("Errors 3.00", "Retried errors 1.00", "Discarded errors 1.00", "Ignored errors 1.00");
            assertThat(Veil.lift(rig.home, Files.readString(rig.home.resolve("dirrpt/REP1.dsc"))))
                    .contains("ALTER TABLE u ADD c int");
            // A refusal may quote a row, as that of a unique index does.
            assertThat(rig.report()).contains("DDLERROR ignores that").doesNotContain("Duplicate column");
        }
    }

    /** Applies a transaction. The connection is cut while a statement waits for its table, and again just after it. */
    private static void cutAround(Rig rig, String table, String statement, Event... records) throws SQLException {
        try (Connection reader = rig.db.connect();
                Connection fence = rig.db.connect();
                Statement reading = reader.createStatement();
                Statement fencing = fence.createStatement()) {
            reading.execute("START TRANSACTION");
            reading.execute("SELECT * FROM " + table);
            rig.begin().write(records).write(Event.End.COMMIT).publish();
            String waiting = "state LIKE '%metadata lock' AND info LIKE '%" + statement + "%`" + table + "`%'";
            String first = session(rig, waiting);
            rig.db.execute("KILL " + first);

            session(rig, waiting + " AND id <> " + first);
            fencing.execute("START TRANSACTION");
            fencing.execute("SELECT * FROM trestle_replicat_checkpoints FOR UPDATE");
            reading.execute("COMMIT");
            rig.db.execute("KILL " + session(rig, "info LIKE '%UPDATE%trestle_replicat_checkpoints%SET%'"));
            fencing.execute("COMMIT");
        }
        rig.drain();
    }

    private static String session(Rig rig, String condition) {
        String query = "SELECT id FROM information_schema.processlist WHERE id <> connection_id() AND db = database()"
                + " AND " + condition;
        String[] found = new String[1];
        Rig.await(() -> {
            found[0] = rig.db.rows(query).stream().findFirst().orElse(null);
            return found[0] != null;
        });
        return found[0];
    }

    private static String stats(Rig rig) {
        return rig.command("STATS").replaceAll(" +", " ");
    }

    private static Database mysql(Flavor flavor, String... tables) {
        Database db = MysqlServer.shared(flavor).createDatabase();
        db.execute(Stream.of(tables).map(CREATE::formatted).toArray(String[]::new));
        return db;
    }

    private static Event.Notice addColumn(String table, String fill) {
        return addColumn("postgresql", table, fill);
    }

    private static Event.Notice addColumn(String engine, String table, String fill) {
        String type = engine.equals("postgresql") ? "int4" : "int";
        var column = new ColumnSchema(
                new Column("c", DataKind.INTEGER, type, false),
                type,
                "",
                true,
                ColumnDefault.NONE,
                ColumnSchema.Generation.NONE,
                "");
        return ddl(
                engine,
                "ALTER TABLE " + table + " ADD c int DEFAULT " + fill,
                new SchemaChange.AddColumn(name(table), column, null, fill));
    }

    private static Event.Notice odd(String statement) {
        return ddl("postgresql", statement, new SchemaChange.Untranslatable(name("t"), "something odd"));
    }

    private static Event.Notice ddl(String engine, String statement, SchemaChange... changes) {
        List<TableName> tables = Stream.of(changes)
                .flatMap(change ->
                        Stream.of(change.table(), change instanceof RenameTable to ? to.to() : change.table()))
                .distinct()
                .toList();
        return new Ddl(
                        engine,
                        statement.substring(0, statement.indexOf(' ')),
                        "TABLE",
                        tables.get(0),
                        statement,
                        tables,
                        Map.of("database", "public"),
                        List.of(changes),
                        List.of())
                .routed(Map.of(), true)
                .notice();
    }

    private static TableName name(String table) {
        return new TableName("public", table);
    }
}
