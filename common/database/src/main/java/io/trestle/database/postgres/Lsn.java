package io.trestle.database.postgres;

import java.util.HexFormat;

/** A position in PostgreSQL's log, as a number and as the server writes it: {@code 0/16B3748}. */
public final class Lsn {
    private static final HexFormat UPPER = HexFormat.of().withUpperCase();

    private Lsn() {}

    public static String format(long lsn) {
        char[] text = new char[17];
        int from = putDigits((int) lsn, text, text.length);
        text[--from] = '/';
        from = putDigits((int) (lsn >>> 32), text, from);
        return new String(text, from, text.length - from);
    }

    /** Every transaction's position is written, so this spares the strings in between. Returns where they begin. */
    private static int putDigits(int half, char[] text, int end) {
        int from = end;
        int rest = half;
        do {
            text[--from] = UPPER.toLowHexDigit(rest);
            rest >>>= 4;
        } while (rest != 0);
        return from;
    }

    public static long parse(String text) {
        int slash = text.indexOf('/');
        return Long.parseLong(text, 0, slash, 16) << 32 | Long.parseLong(text, slash + 1, text.length(), 16);
    }
}
