package io.trestle.params;

/** A group's name in which {@code *} and {@code ?} are wildcards. Case does not matter. */
public record GroupPattern(String text) {
    /** Abends if the text could match no group's name. */
    public static GroupPattern parse(String text) {
        GroupPattern pattern = new GroupPattern(GroupName.checked(text, "*?"));
        return pattern.isWild() ? pattern : new GroupPattern(GroupName.parse(text));
    }

    public boolean matches(String group) {
        return new NamePattern(text, false).matches(group);
    }

    public boolean isWild() {
        return new NamePattern(text, false).isWild();
    }

    @Override
    public String toString() {
        return text;
    }
}
