package io.trestle.params;

import java.util.Locale;
import java.util.Set;

/** The rule for the names of Extract and Replicat groups. */
public final class GroupName {
    public static final int MAX_LENGTH = 8;

    /** A group by one of these names would share the Manager's files, or could not be addressed in GGSCI. */
    private static final Set<String> RESERVED = Set.of("MGR", "MANAGER", "ER", "ALL", "EXTRACT", "REPLICAT");

    private GroupName() {}

    /** The name in upper case, safe as a file name. Abends if it is not valid. */
    public static String parse(String text) {
        String name = checked(text, "");
        if (name.length() > MAX_LENGTH) {
            throw Diagnostics.mistake("the group name " + name + " is longer than eight characters.", "shorten it.");
        }
        if (RESERVED.contains(name)) {
            throw Diagnostics.mistake(name + " is a keyword and cannot name a group.", "choose another name.");
        }
        return name;
    }

    static String checked(String text, String wildcards) {
        boolean valid = !text.isEmpty() && text.length() <= 64;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            valid &= (c < 0x80 && Character.isLetterOrDigit(c)) || c == '_' || wildcards.indexOf(c) >= 0;
        }
        if (!valid) {
            throw Diagnostics.mistake(
                    "this is not a group name.", "use at most eight letters (A to Z), digits or underscores.");
        }
        return text.toUpperCase(Locale.ROOT);
    }
}
