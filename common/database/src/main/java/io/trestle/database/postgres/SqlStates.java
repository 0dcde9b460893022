package io.trestle.database.postgres;

/** The error codes that both the source and the target side act on. */
public final class SqlStates {
    public static final String NO_PRIVILEGE = "42501";
    public static final String LOCK_NOT_AVAILABLE = "55P03";

    private SqlStates() {}
}
