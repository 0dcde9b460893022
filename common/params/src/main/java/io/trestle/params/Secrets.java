package io.trestle.params;

import java.util.List;
import java.util.regex.Pattern;

/** Hides passwords in text that is about to be shown or stored. */
public final class Secrets {
    public static final String MASK = "********";

    /** The keyword, its usual typos, and names that end in it, such as sslpassword. */
    private static final String KEYWORD = "(?:pa?s{1,3}w[or]{0,2}d|pssaword|apssword|pwd|keyvalue)";

    private static final String QUOTED = "\"(?:[^\"\\r\\n]++|\"\")*+\"|'(?:[^'\\r\\n]++|'')*+'";

    /** What may follow a password. Anything else on its line could be part of one that needed quotes. */
    private static final String AFTER =
            "[,\\h]{1,40}(?:USERID|SOURCEDB|TARGETDB|END;)(?!\\S)|\\h{1,40}--\\h" + "|,?\\h{1,40}&\\h{0,40}$|$";

    private static final String NEXT_LINE = "(?:&\\h*+)?(?:(?:--(?:\\h.*+)?)?\\R\\s*+)++";

    private static final int FLAGS = Pattern.CASE_INSENSITIVE | Pattern.MULTILINE;

    /** In each, the first group is kept and the rest of the match is the secret. */
    private static final List<Pattern> SECRETS = List.of(
            Pattern.compile(
                    "((?<![\\w.#])" + KEYWORD + "[,\\h]*+(?:" + NEXT_LINE + "|(?<=[,\\h])|(?=[\"'])))" + "(?:" + QUOTED
                            + "|\\S++).*?(?=" + AFTER + ")",
                    FLAGS),
            Pattern.compile(
                    "(" + KEYWORD + "\\h{0,40}=\\h{0,40})(?:" + QUOTED + ")?.*?(?=&\\w{1,40}=|\"(?:,|\\h|$)|" + AFTER
                            + ")",
                    FLAGS),
            Pattern.compile("(://[^\\s/:@]{0,200}:)[^\\s?]{1,500}(?=@)", FLAGS),
            Pattern.compile("((?:USERID\\h{1,40}|jdbc:oracle:\\w{1,20}:)[^\\s/,@]{1,200}/)[^\\s@]++(?<!,)", FLAGS),
            Pattern.compile("(USERID\\h{1,40}[^\\s/,@]{1,200}/)[^\\s@,]++", FLAGS));

    private Secrets() {}

    /**
     * A command, a JDBC URL or a whole parameter file with its passwords hidden, commented-out ones too. It errs
     * towards hiding too much. For a file, {@link ParameterFile#listing} also hides what macros pass as a password.
     */
    public static String mask(String text) {
        String masked = text;
        for (Pattern secret : SECRETS) {
            masked = secret.matcher(masked).replaceAll("$1" + MASK);
        }
        return masked;
    }
}
