package io.trestle.params;

import static org.assertj.core.api.Assertions.assertThat;

import io.trestle.model.TableName;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TablePatternTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            public.orders   | PUBLIC | Orders | true
            public."Orders" | public | orders | false
            public."Ord*"   | public | Orders | true
            *.t?            | s      | t1     | true
            *.t?            | s      | t      | false
            *.t?            | s      | t😀    | true
            s.a\\*          | s      | a*     | true
            s.a\\*          | s      | ab     | false
            s."a.""b"       | s      | a."b   | true
            s.été           | s      | ÉTÉ    | true
            s.a_b           | s      | axb    | false
            *.*.*           | s      | t      | true
            """)
    void matchesAsDocumented(String pattern, String schema, String table, boolean matches) {
        assertThat(TablePattern.parse(pattern).matches(new TableName(schema, table)))
                .isEqualTo(matches);
    }

    @Test
    void regularExpressionsAreAnchoredAndSpellOutCase() {
        TablePattern pattern = TablePattern.parse("aé$*.\"A.?\\?\"");
        assertThat(pattern.schema().regex()).isEqualTo("^[aA](é|É)\\$.*$");
        assertThat(pattern.table().regex()).isEqualTo("^A\\..\\?$");
    }

    @Property(seed = "1", tries = 3000)
    void theRegularExpressionAgreesWithMatching(
            @ForAll("names") String glob, @ForAll boolean quoted, @ForAll("names") String name) {
        NamePattern pattern = new NamePattern(glob, quoted);
        for (String candidate :
                List.of(name, pattern.fill(name), pattern.fill("a").toUpperCase(Locale.ROOT))) {
            assertThat(Pattern.compile(pattern.regex(), Pattern.DOTALL)
                            .matcher(candidate)
                            .matches())
                    .isEqualTo(pattern.matches(candidate));
        }
    }

    @Property(seed = "2")
    void anyTableCanBeNamedExactlyAndPrintedBack(@ForAll("names") String schema, @ForAll("names") String table) {
        TablePattern pattern = TablePattern.exactly(new TableName(schema, table));
        assertThat(TablePattern.parse(pattern.toString())).isEqualTo(pattern);
        assertThat(pattern.isWild()).isFalse();
        assertThat(pattern.matches(new TableName(schema, table))).isTrue();
        assertThat(pattern.matches(new TableName(schema, table + "a"))).isFalse();
    }

    @Provide
    Arbitrary<String> names() {
        return Arbitraries.strings()
                .withChars("aAbéÉ*?\\.\"[$(| \n")
                .ofMinLength(1)
                .ofMaxLength(5);
    }
}
