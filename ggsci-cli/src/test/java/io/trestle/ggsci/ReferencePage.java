package io.trestle.ggsci;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes {@code docs/ggsci.md}: an introduction, and then the {@link CommandTable}. */
final class ReferencePage {
    private ReferencePage() {}

    static String render() throws IOException {
        StringBuilder page = new StringBuilder();
        try (InputStream introduction = ReferencePage.class.getResourceAsStream("introduction.md")) {
            page.append(new String(introduction.readAllBytes(), StandardCharsets.UTF_8));
        }
        CommandTable.SECTIONS.forEach((heading, commands) -> {
            page.append("\n## " + heading + "\n\n| Command | Does |\n|---|---|\n");
            commands.forEach(command -> page.append(row(command.syntax(), command.help())));
            commands.stream()
                    .filter(command -> !command.offered().isEmpty() || lacks(command))
                    .forEach(command -> page.append(options(command)));
        });
        page.append("\n## Refused commands\n\n| Command | This release lacks |\n|---|---|\n");
        Map<String, List<String>> byFeature = new LinkedHashMap<>();
        CommandTable.LACKING.forEach((name, feature) ->
                byFeature.computeIfAbsent(feature, unused -> new ArrayList<>()).add(name));
        byFeature.forEach((feature, names) -> page.append(row(String.join("`, `", names), feature)));
        return page.toString();
    }

    private static boolean lacks(Command command) {
        return command.options().stream().anyMatch(Command.Option::refused);
    }

    private static String options(Command command) {
        StringBuilder text = new StringBuilder("\n| Option of `" + command.name() + "` | Does |\n|---|---|\n");
        command.offered().forEach(option -> text.append(row(option.syntax(), option.help())));
        if (lacks(command)) {
            List<String> refused = command.options().stream()
                    .filter(Command.Option::refused)
                    .map(Command.Option::name)
                    .toList();
            text.append(row(String.join("`, `", refused), "Refused."));
        }
        return text.toString();
    }

    private static String row(String code, String text) {
        return "| `" + code.replace("|", "\\|") + "` | "
                + text.replace("<", "\\<").replace("*", "\\*").replace("$", "\\$") + " |\n";
    }
}
