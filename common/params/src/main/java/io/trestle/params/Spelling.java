package io.trestle.params;

import java.util.Collection;
import java.util.Locale;
import java.util.Optional;

/** Finds the name that a mistyped word was meant to be. */
public final class Spelling {
    private static final int LONGEST_WORD = 64;

    private Spelling() {}

    /** The closest of the upper-case names, unless none is close. The first wins a tie. */
    public static Optional<String> nearest(String word, Collection<String> names) {
        if (word.length() > LONGEST_WORD) {
            return Optional.empty();
        }
        String upper = word.toUpperCase(Locale.ROOT);
        String best = null;
        int bestDistance = (upper.length() + 1) / 3 + 1;
        for (String name : names) {
            if (Math.abs(name.length() - upper.length()) < bestDistance) {
                int distance = distance(upper, name);
                if (distance < bestDistance && distance < upper.length()) {
                    best = name;
                    bestDistance = distance;
                }
            }
        }
        return Optional.ofNullable(best);
    }

    /** Edits that turn one into the other; swapping two neighbours is one edit. */
    private static int distance(String a, String b) {
        int[][] d = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    d[i][j] = i + j;
                    continue;
                }
                int replace = d[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                d[i][j] = Math.min(replace, Math.min(d[i - 1][j], d[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    d[i][j] = Math.min(d[i][j], d[i - 2][j - 2] + 1);
                }
            }
        }
        return d[a.length()][b.length()];
    }
}
