package io.trestle.replicat;

import static io.trestle.replicat.Source.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.trestle.fixture.Database;
import io.trestle.fixture.PostgresServer;
import io.trestle.model.Event.Change;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValuesTest {
    private static final Database SHARED = PostgresServer.shared().createDatabase();

    static {
        SHARED.execute("CREATE DOMAIN short AS varchar(3); CREATE TYPE pair AS (a numeric(3,1), b text)");
    }

    /** Few rows go as arrays, and many by COPY; without a key, each value must also find its row again. */
    @ParameterizedTest
    @ValueSource(ints = {1, 120})
    void awkwardValuesArriveExact(int copies) {
        String[][] columns = {
            {"timestamptz", "infinity"},
            {"timestamp", "-infinity"},
            {"timestamp", "0001-02-03 00:00:00"},
            {"timestamptz", "12000-01-01 00:00:00+00"},
            {"date", "4713-01-01 BC"},
            {"float8", "NaN"},
            {"float8", "-0"},
            {"float4", "1e-45"},
            {"numeric", "-Infinity"},
            {"numeric", "1." + "0".repeat(99) + "1"},
            {"interval", "-178000000 years +1 day -00:00:00.000001"},
            {"money", "-$92,233,720,368,547,758.08"},
            {"text", "tab\t line\n return\r \\N \\. \\ \"' 😀" + "\\".repeat(70_000)},
            {"text", "\\N"},
            {"text", "éééé1234567\r"},
            {"text", "12345678\\1234567"},
            {"text", ""},
            {"bpchar", "a  "},
            {"_text", "[0:2]={NULL,\"NULL\",\"a,b\"}"},
            {"json", "{\"a\":1,  \"a\":2}"},
            {"xml", "text <b/>"},
            {"int4range", "empty"},
            {"regclass", "public.t"},
            {"varbit", "0101"}
        };
        List<String> definitions = new ArrayList<>(List.of("b bytea"));
        List<Object> values = new ArrayList<>(List.of((Object) new byte[] {0, '\\', '\n', (byte) 0xFF}));
        for (String[] column : columns) {
            definitions.add("c" + values.size() + " " + column[0]);
            values.add(column[1]);
        }
        Source t = Source.table("t", definitions.toArray(String[]::new));
        Object[] nulls = new Object[values.size()];
        try (Rig rig = Rig.create("CREATE TABLE t (" + String.join(", ", definitions) + ")")) {
            List<Change> inserts = new ArrayList<>(Collections.nCopies(copies, t.insert(values.toArray())));
            inserts.add(t.insert(nulls));
            rig.transaction(inserts)
                    .transaction(t.change(row(nulls), row(values.toArray())), t.delete(values.toArray()))
                    .drain();
            assertThat(rig.db.value("SELECT encode(b, 'hex'), count(*) FROM t GROUP BY b"))
                    .isEqualTo("005c0aff|" + copies);
            rig.db.execute("ALTER DATABASE " + rig.db.name() + " SET search_path = ''");
            for (int i = 0; i < columns.length; i++) {
                String shown = columns[i][0].equals("timestamptz") ? "c%d AT TIME ZONE 'UTC'" : "c%d";
                assertThat(rig.db.value("SELECT DISTINCT concat(" + shown.formatted(i + 1) + ") FROM public.t"))
                        .isEqualTo(columns[i][1].replaceFirst("\\+00$", ""));
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            numeric(9,3) | numeric(9,2)   | 1.250                  | 1.255
            numeric      | numeric(3,-1)  | 20                     | 25
            numeric      | money          | 1.25                   | 1.255
            numeric      | float8         | 0.5                    | 0.12345678901234567891
            float8       | float4         | 0.5                    | 0.123456789
            int8         | float8         | 12                     | 9007199254740993
            timestamp    | timestamp(0)   | 2020-01-01 00:00:01    | 2020-01-01 00:00:01.5
            timestamptz  | date           | 2020-01-01 00:00:00+00 | 2020-01-01 00:00:01+00
            time         | time(1)        | 00:00:01.5             | 00:00:01.55
            timetz       | time           |                        | 00:00:01+02
            interval     | interval hour  | 01:00:00               | 01:30:00
            text         | varchar(3)     | abc                    | 'abc '
            varchar(9)   | char(3)        | ab                     | 'a '
            bpchar(5)    | char(3)        | 'ab   '                | 'abcd '
            text         | short          | abc                    | abcd
            text         | "char"         | a                      | ab
            varbit       | bit(2)         | 01                     | 011
            _numeric     | numeric(3,1)[] | {1.5}                  | {1.55}
            public.pair  | pair           | (1.5,a)                | (1.55,a)
            json         | jsonb          | {"b":"\\":", "a":1}    | {"a":1,"a":2}
            """)
    void aValueThatANarrowerColumnWouldAlterStopsEvenIfFoldedAway(String from, String to, String fits, String not) {
        SHARED.execute("DROP TABLE IF EXISTS t; CREATE TABLE t (id int PRIMARY KEY, v " + to + ")");
        Source t = Source.table("t", "id int4 key", "v " + from);
        try (Rig rig = new Rig(SHARED)) {
            rig.transaction(t.insert(1, fits)).transaction(t.insert(2, not), t.update(2, fits));
            assertThat(rig.outcome()).contains("APPLY-012", "key (id=2)", "column v");
            assertThat(SHARED.rows("SELECT id FROM t")).containsExactly("1");
        }
    }

    @Test
    void aKeyIsNotRoundedOntoAnotherRow() {
        Source t = Source.table("t", "id float8 key");
        try (Rig rig = Rig.create("CREATE TABLE t (id float4 PRIMARY KEY)", "INSERT INTO t VALUES (0.5)")) {
            assertThat(rig.transaction(t.delete("0.50000000001")).outcome()).contains("APPLY-012");
            assertThat(rig.rows("t")).containsExactly("0.5");
        }
    }

    @Test
    void keysOfEveryKindFindTheirRows() {
        Source t = Source.table(
                "t", "a varchar(9) key", "b bytea key", "c public.mood key", "d public.pair key", "v int4");
        Source list = Source.table("list", "a _int4 key", "v int4");
        byte[] bytes = {0, 1};
        try (Rig rig = Rig.create(
                "CREATE TYPE mood AS ENUM ('ok'); CREATE DOMAIN feeling AS mood; CREATE TYPE pair AS (a int, b int)",
                "CREATE TABLE t (a varchar(9), b bytea, c feeling, d pair, v int, PRIMARY KEY (d, c, b, a))",
                "CREATE TABLE list (a int[] PRIMARY KEY, v int)")) {
            rig.transaction(t.insert("a", bytes, "ok", "(1,)", 1), list.insert("{1,2}", 1), list.insert("{1}", 1))
                    .drain()
                    .transaction(t.update("a", bytes, "ok", "(1,)", 2), list.update("{1,2}", 2), list.delete("{1}"))
                    .drain();
            assertThat(rig.rows("t")).containsExactly("a|\\x0001|ok|(1,)|2");
            assertThat(rig.rows("list")).containsExactly("{1,2}|2");
        }
    }

    @Test
    void aColumnThatIsNarrowedWhileReplicatRunsRoundsNothing() {
        Source t = Source.table("t", "id int4 key", "v numeric(9,3)");
        try (Rig rig = Rig.create("CREATE TABLE t (id int PRIMARY KEY, v numeric(9,3))")) {
            rig.transaction(t.insert(1, "1.250")).drain();
            rig.db.execute("ALTER TABLE t ALTER v TYPE numeric(9,2)");
            rig.transaction(t.insert(2, "1.500")).transaction(t.insert(3, "1.255"));
            assertThat(rig.outcome()).contains("APPLY-012", "key (id=3)");
            assertThat(rig.rows("t")).containsExactly("1|1.25", "2|1.50");
        }
    }
}
