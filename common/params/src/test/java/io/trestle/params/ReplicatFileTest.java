package io.trestle.params;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.trestle.model.Abend;
import io.trestle.model.Operation;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReplicatFileTest {
    private TestHome home;

    @BeforeEach
    void createHome(@TempDir Path root) {
        home = new TestHome(root);
    }

    private List<MapTarget> targets(String lines, String table) {
        return home.read(TestHome.REPLICAT + lines).replicat().targets(TestHome.table(table));
    }

    @Test
    void aTargetStarIsTheWholeSourceName() {
        assertThat(targets("MAP a.t_*, TARGET \"B\".t_*;", "a.t_X"))
                .extracting(MapTarget::name)
                .containsExactly(new TargetName(
                        new TargetName.Part("B", true, false), new TargetName.Part("t_t_X", false, true)));
        assertThat(home.notes(TestHome.REPLICAT + "MAP a.t_*, TARGET b.t_*;")).contains("stands for the whole name");
    }

    @Test
    void everyMapToAnotherTargetAppliesUnlessExcluded() {
        String lines = "MAP a.*, TARGET b.*;\nMAP a.t, TARGET c.t;\nMAPEXCLUDE a.x*";
        assertThat(targets(lines, "a.t"))
                .extracting(target -> target.name().toString())
                .containsExactly("b.t", "c.t");
        assertThat(targets(lines, "a.x1")).isEmpty();
    }

    @Test
    void anExplicitMapBeatsAWildcardWithTheSameTarget() {
        String lines = "MAP a.*, TARGET b.*;\nIGNOREDELETES\nMAP A.T, TARGET B.T;";
        assertThat(targets(lines, "a.t"))
                .extracting(target -> target.action(Operation.DELETE))
                .containsExactly(Toggles.Action.SKIP);
        assertThat(home.notes(TestHome.REPLICAT + lines)).contains("in place of a wildcard MAP");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"MAP a.t, TARGET b.t;\nMAP A.T, TARGET b.\"t\";", "MAP a.*, TARGET b.*;\nMAP a.t*, TARGET b.*;"})
    void duplicateMapsNeedPermission(String lines) {
        assertThat(home.errors(TestHome.REPLICAT + lines).get(0))
                .contains("a.prm:3:1 and dirprm/a.prm:4:1 both send", "ALLOWDUPTARGETMAP");
        assertThat(targets("ALLOWDUPTARGETMAP\n" + lines, "a.t")).hasSize(2);
    }

    @Test
    void wildcardsThatOverlapOnlyForSomeNamesAbendWhenOneAppears() {
        String lines = "MAP a.x*, TARGET b.*;\nMAP a.*y, TARGET b.*;";
        assertThat(targets(lines, "a.x")).hasSize(1);
        assertThatThrownBy(() -> targets(lines, "a.xy"))
                .isInstanceOf(Abend.class)
                .hasMessageContaining("both send a.xy to b.xy");
    }

    @Test
    void aDuplicateIsFoundAmongThousandsOfMaps() {
        String maps = IntStream.range(0, 20_000)
                .mapToObj(i -> "MAP a.t" + i + ", TARGET b.t" + i + ";\n")
                .collect(Collectors.joining());
        assertThat(home.onlyError(TestHome.REPLICAT + maps + "MAP a.t7, TARGET b.t7;"))
                .contains("both send a.t7");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            MAP a.*, TARGET b.*;                                        | APPLY
            MAP *.*, TARGET *.*;                                        | APPLY
            MAP a.t, TARGET b.u;~MAP a.u, TARGET b.t;                   | APPLY
            MAP a.*, TARGET b.*;~MAP a.t, TARGET b.t;                   | APPLY
            MAP a.*, TARGET b.*;~MAP c.*, TARGET b.c_*;                 | APPLY
            MAP a.*, TARGET b.*;~MAP c.*, TARGET b.*;~MAPEXCLUDE c.t    | APPLY
            MAP a.*, TARGET b.*;~MAP c.*, TARGET b.*;                   | ASK
            MAP a.t, TARGET b.x_u;~MAP c.*, TARGET b.x_*;               | ASK
            MAP a.t, TARGET b.t;~MAP a.u, TARGET B.T;                   | ASK
            MAP a.*, TARGET b.everything;                               | ASK
            MAP *.t, TARGET b.t;                                        | ASK
            GETTRUNCATES~MAP a.*, TARGET b.everything;                  | APPLY
            IGNOREDELETES~MAP a.*, TARGET b.everything;                 | SKIP
            IGNORETRUNCATES~MAP a.*, TARGET b.*;                        | SKIP
            """)
    void truncateFollowsDeleteAndAsksOnASharedTarget(String lines, Toggles.Action action) {
        String text = lines.replace('~', '\n');
        assertThat(targets(text, "a.t").get(0).action(Operation.TRUNCATE)).isEqualTo(action);
        if (action == Toggles.Action.ASK) {
            assertThat(home.notes(TestHome.REPLICAT + text)).contains("a TRUNCATE of one stops the Replicat");
        }
    }

    @Test
    void applySettingsHaveDefaultsAndTheLastOneWins() {
        ReplicatParameters plain =
                home.read(TestHome.REPLICAT + "MAP a.b, TARGET a.b;").replicat();
        assertThat(List.of(plain.batchSql(), plain.suppressTriggers(), plain.groupTransOps()))
                .containsExactly(true, true, OptionalInt.empty());
        ReplicatParameters set = home.read(TestHome.REPLICAT + """
                BATCHSQL OPSPERBATCH 100
                NOBATCHSQL
                GROUPTRANSOPS 5
                GROUPTRANSOPS 7
                DBOPTIONS INTEGRATEDPARAMS (parallelism 4), NOSUPPRESSTRIGGERS
                MAP a.b, TARGET a.b;
                """).replicat();
        assertThat(List.of(set.batchSql(), set.suppressTriggers(), set.groupTransOps()))
                .containsExactly(false, false, OptionalInt.of(7));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            MAP a.b;                           | has no TARGET
            MAP a.b, TARGET c.d?;              | cannot hold the wildcard ?
            MAP a.b, TARGET c.d, TARGET c.e;   | TARGET appears twice
            ASSUMETARGETDEFS                   | has no MAP
            """)
    void aMistakeGetsOneMessageNamingItsCause(String line, String message) {
        assertThat(home.onlyError(TestHome.REPLICAT + line)).contains(message);
    }
}
