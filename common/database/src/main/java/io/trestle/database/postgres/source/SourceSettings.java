package io.trestle.database.postgres.source;

import io.trestle.database.Sql;
import io.trestle.model.Abend;
import java.sql.Connection;
import java.sql.SQLException;

/** What a server must be like to be a source. Each check abends with the remedy. */
public final class SourceSettings {
    private SourceSettings() {}

    /** For the commands that write to the source. */
    static void requirePrimary(Connection connection) throws SQLException {
        requireLogical(connection);
        if (ServerIdentity.isStandby(connection)) {
            throw new Abend(
                    "PG-002",
                    "the source is a standby.",
                    "name the primary server. To read the log from a standby, name that in MININGDBLOGIN and in"
                            + " TRANLOGOPTIONS MININGUSER.");
        }
    }

    public static void requireLogical(Connection connection) throws SQLException {
        String level = Sql.string(connection, "SHOW wal_level");
        if (!level.equals("logical")) {
            throw new Abend(
                    "PG-001",
                    "the source has wal_level = " + level + ", and capture needs logical.",
                    "run ALTER SYSTEM SET wal_level = logical; and restart PostgreSQL.");
        }
    }

    /**
     * Lets a session hold a large transaction in memory, since spilling it takes the server longer than decoding it.
     * That is half of the shared buffers, up to 512 MB, and only where nobody has set a limit.
     */
    public static void allowDecodingMemory(Connection connection) throws SQLException {
        Sql.run(connection, """
                SELECT set_config(name, greatest(setting::int8, least(512 * 1024,
                        pg_size_bytes(current_setting('shared_buffers')) / 2048))::text, false)
                FROM pg_settings WHERE name = 'logical_decoding_work_mem' AND source = 'default'""");
    }

    /** A primary would count Extract as a standby: commits would wait for it, and it would replace a real one. */
    public static void refuseToBeSynchronous(Connection connection) throws SQLException {
        if (Sql.test(connection, """
                SELECT regexp_split_to_array(lower(current_setting('synchronous_standby_names')), '[\\s,()"]+')
                       && ARRAY['*', nullif(lower(current_setting('application_name')), '')]
                       AND NOT pg_is_in_recovery()""")) {
            throw new Abend(
                    "PG-009",
                    "the source's synchronous_standby_names matches Extract, so the application's commits would wait"
                            + " for it.",
                    "name the real standbys in that setting, in place of *, and reload the server.");
        }
    }
}
