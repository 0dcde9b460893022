package io.trestle.params;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * One row of the {@link ParameterTable}.
 *
 * @param summary what it does, why it is ignored, or what it would need
 */
public record ParameterDefinition(
        String name, Set<FileKind> kinds, Support support, String syntax, String summary, List<Option> options) {

    public enum Support {
        IMPLEMENTED,
        /** Accepted, with a note: it has no meaning here. */
        IGNORED,
        /** It would change results and this release lacks it. */
        REFUSED
    }

    /** A keyword inside a statement. An ignored one is passed over with {@code values} words or groups after it. */
    public record Option(String name, Support support, int values, String summary) {}

    public Optional<Option> option(String keyword) {
        for (Option option : options) {
            if (option.name().equalsIgnoreCase(keyword)) {
                return Optional.of(option);
            }
        }
        return Optional.empty();
    }

    /** The text for HELP. */
    public String help() {
        String verdict = switch (support) {
            case IMPLEMENTED -> summary;
            case IGNORED -> ignoredNote(name, summary);
            case REFUSED -> refusal(name, summary);
        };
        return syntax + "\n  " + verdict + "\n  Valid for: " + kindTitles();
    }

    String kindTitles() {
        return kinds.stream().sorted().map(FileKind::title).collect(Collectors.joining(", "));
    }

    static String ignoredNote(String name, String reason) {
        return name + " is accepted and has no effect: " + reason + ".";
    }

    static String refusal(String name, String feature) {
        return name + " is not supported in this release, which lacks " + feature + ".";
    }
}
