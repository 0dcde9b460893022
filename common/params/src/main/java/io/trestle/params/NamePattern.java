package io.trestle.params;

import java.util.LinkedHashSet;
import java.util.Set;

/**
 * One part of a table name, in which {@code *} stands for any characters and {@code ?} for one.
 *
 * @param glob without quotes; a backslash precedes each literal {@code *}, {@code ?} and backslash
 * @param quoted whether case matters
 */
public record NamePattern(String glob, boolean quoted) {
    private static final int ANY = -1;
    private static final int ONE = -2;

    /** Matches this name and no other. */
    public static NamePattern exactly(String name) {
        return new NamePattern(name.replace("\\", "\\\\").replace("*", "\\*").replace("?", "\\?"), true);
    }

    public boolean isWild() {
        return holds(ANY) || holds(ONE);
    }

    public boolean matches(String name) {
        int p = 0;
        int n = 0;
        int afterStar = -1;
        int resume = 0;
        while (n < name.length()) {
            int c = name.codePointAt(n);
            if (p < glob.length() && element(p) == ANY) {
                afterStar = ++p;
                resume = n;
            } else if (p < glob.length() && accepts(element(p), c)) {
                p = next(p);
                n += Character.charCount(c);
            } else if (afterStar >= 0) {
                p = afterStar;
                resume += Character.charCount(name.codePointAt(resume));
                n = resume;
            } else {
                return false;
            }
        }
        while (p < glob.length() && element(p) == ANY) {
            p++;
        }
        return p == glob.length();
    }

    /** An anchored POSIX regular expression that agrees with {@link #matches} under a case-sensitive {@code ~}. */
    public String regex() {
        StringBuilder regex = new StringBuilder("^");
        for (int p = 0; p < glob.length(); p = next(p)) {
            int element = element(p);
            if (element < 0) {
                regex.append(element == ANY ? ".*" : ".");
                continue;
            }
            Set<String> forms = new LinkedHashSet<>();
            if (!quoted) {
                forms.add(Character.toString(Character.toLowerCase(element)));
                forms.add(Character.toString(Character.toUpperCase(element)));
            }
            forms.add(Character.toString(element));
            if (forms.size() == 1) {
                regex.append("\\.[]{}()*+?^$|".indexOf(element) >= 0 ? "\\" : "")
                        .appendCodePoint(element);
            } else if (element < 0x80) {
                regex.append('[').append(String.join("", forms)).append(']');
            } else {
                regex.append('(').append(String.join("|", forms)).append(')');
            }
        }
        return regex.append('$').toString();
    }

    /** The name itself, without escapes, and with the given text in place of each wildcard. */
    public String fill(String wildcard) {
        StringBuilder name = new StringBuilder();
        for (int p = 0; p < glob.length(); p = next(p)) {
            int element = element(p);
            name.append(element < 0 ? wildcard : Character.toString(element));
        }
        return name.toString();
    }

    boolean hasSingleWildcard() {
        return holds(ONE);
    }

    /** As written in a parameter file. */
    @Override
    public String toString() {
        return quoted ? '"' + glob.replace("\"", "\"\"") + '"' : glob;
    }

    private boolean accepts(int element, int c) {
        return element == ONE
                || element == c
                || (!quoted && (Character.toLowerCase(element) == c || Character.toUpperCase(element) == c));
    }

    private boolean holds(int wildcard) {
        for (int p = 0; p < glob.length(); p = next(p)) {
            if (element(p) == wildcard) {
                return true;
            }
        }
        return false;
    }

    /** The wildcard or the literal code point that starts at an index. */
    private int element(int index) {
        int c = glob.codePointAt(index);
        return isEscape(index) ? glob.charAt(index + 1) : c == '*' ? ANY : c == '?' ? ONE : c;
    }

    private int next(int index) {
        return index + (isEscape(index) ? 2 : Character.charCount(glob.codePointAt(index)));
    }

    private boolean isEscape(int index) {
        return glob.charAt(index) == '\\' && index + 1 < glob.length() && "*?\\".indexOf(glob.charAt(index + 1)) >= 0;
    }
}
