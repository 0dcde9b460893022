package io.trestle.params;

import io.trestle.params.ParameterDefinition.Option;
import io.trestle.params.ParameterDefinition.Support;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** Renders docs/parameters.md: the text of {@code parameters-intro.md}, then the parameter table. */
final class ReferencePage {
    private ReferencePage() {}

    static String render() throws IOException {
        StringBuilder page = new StringBuilder();
        try (InputStream intro = ReferencePage.class.getResourceAsStream("/parameters-intro.md")) {
            page.append(new String(intro.readAllBytes(), StandardCharsets.UTF_8));
        }
        page.append("""

                ## Limits

                | What | At most |
                |---|---|
                | A file with all that it includes | %d MB in %d files |
                | Words and marks, counting each step of macro expansion | %d |
                | Nesting of macros and included files | %d, and none may use itself |
                | A table name or pattern | %d characters |
                | Entries in `DYNAMICPORTLIST` | %d |
                | Errors listed | %d |
                """.formatted(
                        Sources.MAX_MEGABYTES,
                        Sources.MAX_FILES,
                        Tokenizer.MAX_TOKENS,
                        Preprocessor.MAX_DEPTH,
                        TablePattern.MAX_LENGTH,
                        ManagerReader.MAX_PORT_ENTRIES,
                        Diagnostics.MAX_ERRORS)
                .replaceAll("(\\d)000\\b", "$1,000"));
        implemented(page, "Extract and Replicat", "ER");
        implemented(page, "Extract and Pump", "E");
        implemented(page, "Replicat", "R");
        implemented(page, "Manager", "M");
        implemented(page, "GLOBALS", "G");
        implemented(page, "Any file", "ERMG");
        others(page, Support.IGNORED, "Accepted without effect", "Each gives one note in the report.", "Why");
        others(
                page,
                Support.REFUSED,
                "Refused",
                "These would change results, so the process does not start.",
                "This release lacks");
        return page.toString();
    }

    private static void implemented(StringBuilder page, String title, String kinds) {
        page.append("\n## " + title + "\n\n| Parameter | Meaning |\n|---|---|\n");
        for (ParameterDefinition row : ParameterTable.all()) {
            if (row.support() == Support.IMPLEMENTED && row.kinds().equals(ParameterTable.kinds(kinds))) {
                page.append("| `" + row.syntax().replace("|", "\\|") + "` | "
                        + row.summary().replace("*", "\\*") + " |\n");
            }
        }
    }

    private static void others(StringBuilder page, Support support, String title, String lead, String reason) {
        Map<String, Set<String>> parameters = new LinkedHashMap<>();
        Map<String, Set<String>> owners = new LinkedHashMap<>();
        for (ParameterDefinition row : ParameterTable.all()) {
            if (row.support() == support) {
                add(parameters, row.kindTitles() + " | " + row.summary(), row.name());
            }
            Map<String, Set<String>> options = new LinkedHashMap<>();
            for (Option option : row.options()) {
                if (option.support() == support) {
                    add(options, option.summary(), option.name());
                }
            }
            options.forEach((summary, names) -> add(owners, String.join(", ", names) + " | " + summary, row.name()));
        }
        page.append("\n## " + title + "\n\n" + lead + "\n");
        table(page, "Parameters | In | " + reason, parameters);
        table(page, "Inside | Options | " + reason, owners);
    }

    private static void add(Map<String, Set<String>> rows, String rest, String name) {
        rows.computeIfAbsent(rest, unused -> new LinkedHashSet<>()).add("`" + name + "`");
    }

    private static void table(StringBuilder page, String header, Map<String, Set<String>> rows) {
        page.append("\n| " + header + " |\n|---|---|---|\n");
        rows.forEach((rest, names) -> page.append("| " + String.join(", ", names) + " | " + rest + " |\n"));
    }
}
