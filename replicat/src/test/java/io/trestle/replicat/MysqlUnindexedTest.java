package io.trestle.replicat;

import static io.trestle.replicat.Source.ABSENT;
import static io.trestle.replicat.Source.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.trestle.fixture.Database;
import io.trestle.fixture.Flavor;
import io.trestle.model.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tables in which a row can only be found by reading them all. */
class MysqlUnindexedTest {
    private static final Source T = Source.table("t", "a int4", "b int4", "v text");
    private static final int ROWS = 700;

    private static Rig rig(Flavor flavor, String more, String... rows) {
        Database db = new MysqlSubject(flavor).createDatabase();
        db.execute(
                "CREATE TABLE t (a int, b int, v varchar(9))" + more, "INSERT INTO t VALUES " + String.join(",", rows));
        return new Rig(db);
    }

    private static long updates(Rig rig) {
        return Long.parseLong(
                rig.db.value("SHOW GLOBAL STATUS LIKE 'Com_update'").split("\\|")[1]);
    }

    @ParameterizedTest
    @EnumSource
    void manyChangesShareAPassAndEachTakesOneOfEqualRows(Flavor flavor) {
        String[] thrice = IntStream.range(0, 3 * ROWS)
                .mapToObj(n -> "(" + n / 3 + ", NULL, 'v')")
                .toArray(String[]::new);
        for (String layout : List.of("", " PARTITION BY KEY (a) PARTITIONS 3")) {
            try (Rig rig = rig(flavor, layout, "(0, NULL, 'V'), (0, NULL, 'v ')", String.join(",", thrice))) {
                List<String> expected = new ArrayList<>(List.of("0|null|V", "0|null|v "));
                long before = updates(rig.start());
                rig.begin();
                for (int n = 0; n < ROWS; n++) {
                    rig.write(T.change(row(n, null, "v"), row(n % 2 == 0 ? n : -n, n, n % 3 == 0 ? ABSENT : "w" + n)));
                    expected.add((n % 2 == 0 ? n : -n) + "|" + n + "|" + (n % 3 == 0 ? "v" : "w" + n));
                    expected.add(n + "|null|v");
                }
                IntStream.range(0, ROWS).forEach(n -> rig.write(T.delete(n, null, "v")));

                assertThat(rig.write(Event.End.COMMIT).drain().rows("t")).containsExactlyInAnyOrderElementsOf(expected);
                assertThat(rig.effort().retries()).isZero();
                assertThat(updates(rig) - before).isLessThan(10);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aRowThatIsThereTwiceDoesNotMakeUpForOneThatIsMissing(Flavor flavor) {
        Source keyed = Source.table("t", "a int4 key", "b int4", "v text");
        for (var changes : List.of(
                List.of(T.delete(1, 1, "v"), T.delete(2, 1, "v")),
                List.of(keyed.update(1, 2, "w"), keyed.update(2, 2, "w")),
                List.of(keyed.delete(3), keyed.delete(1)))) {
            try (Rig rig = rig(flavor, "", "(1, 1, 'v')", "(3, 1, 'v')", "(1, 1, 'v')")) {
                assertThat(rig.transaction(changes).outcome())
                        .containsAnyOf("the row is missing", "several rows have its key");
                assertThat(rig.rows("t")).containsExactly("1|1|v", "1|1|v", "3|1|v");
            }
        }
    }
}
