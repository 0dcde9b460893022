package io.trestle.params;

import java.util.Arrays;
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
        for (int element : elements()) {
            if (element < 0) {
                return true;
            }
        }
        return false;
    }

    public boolean matches(String name) {
        int[] pattern = elements();
        int p = 0;
        int n = 0;
        int star = -1;
        int resume = 0;
        while (n < name.length()) {
            int c = name.codePointAt(n);
            if (p < pattern.length && pattern[p] == ANY) {
                star = p++;
                resume = n;
            } else if (p < pattern.length && accepts(pattern[p], c)) {
                p++;
                n += Character.charCount(c);
            } else if (star >= 0) {
                p = star + 1;
                resume += Character.charCount(name.codePointAt(resume));
                n = resume;
            } else {
                return false;
            }
        }
        while (p < pattern.length && pattern[p] == ANY) {
            p++;
        }
        return p == pattern.length;
    }

    /** An anchored POSIX regular expression that agrees with {@link #matches} under a case-sensitive {@code ~}. */
    public String regex() {
        StringBuilder regex = new StringBuilder("^");
        for (int element : elements()) {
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
        for (int element : elements()) {
            name.append(element < 0 ? wildcard : Character.toString(element));
        }
        return name.toString();
    }

    boolean hasSingleWildcard() {
        return Arrays.stream(elements()).anyMatch(element -> element == ONE);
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

    private int[] elements() {
        int[] elements = new int[glob.length()];
        int count = 0;
        int i = 0;
        while (i < glob.length()) {
            int c = glob.codePointAt(i);
            i += Character.charCount(c);
            if (c == '\\' && i < glob.length() && "*?\\".indexOf(glob.charAt(i)) >= 0) {
                elements[count++] = glob.charAt(i++);
            } else {
                elements[count++] = c == '*' ? ANY : c == '?' ? ONE : c;
            }
        }
        return Arrays.copyOf(elements, count);
    }
}
