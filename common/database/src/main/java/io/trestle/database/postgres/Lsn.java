package io.trestle.database.postgres;

import java.util.Locale;

/** A position in PostgreSQL's log, as a number and as the server writes it: {@code 0/16B3748}. */
public final class Lsn {
    private Lsn() {}

    public static String format(long lsn) {
        return (Long.toHexString(lsn >>> 32) + "/" + Integer.toHexString((int) lsn)).toUpperCase(Locale.ROOT);
    }

    public static long parse(String text) {
        int slash = text.indexOf('/');
        return Long.parseLong(text, 0, slash, 16) << 32 | Long.parseLong(text, slash + 1, text.length(), 16);
    }
}
