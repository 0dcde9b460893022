package io.trestle.database.postgres.source;

import io.trestle.database.Sql;
import io.trestle.database.postgres.Lsn;
import io.trestle.model.Abend;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * Which database of which server a connection has reached, and where its log ends.
 *
 * @param system the cluster's system identifier, which its standbys share
 * @param timeline changes when a standby is promoted or a backup restored
 */
public record ServerIdentity(String system, long database, int timeline, long flushed) {
    /** Abends if the server can't be a source. */
    public static ServerIdentity ofSource(Connection connection) throws SQLException {
        String level = Sql.string(connection, "SHOW wal_level");
        if (!level.equals("logical")) {
            throw new Abend(
                    "PG-001",
                    "the source has wal_level = " + level + ", and capture needs logical.",
                    "run ALTER SYSTEM SET wal_level = logical; and restart PostgreSQL.");
        }
        if (Sql.test(connection, "SELECT pg_is_in_recovery()")) {
            throw new Abend("PG-002", "the source is a standby.", "name the primary server.");
        }
        refuseToBeSynchronous(connection);
        return Sql.list(
                        connection,
                        """
                        SELECT system_identifier, (SELECT oid FROM pg_database WHERE datname = current_database()),
                               left(pg_walfile_name(pg_current_wal_flush_lsn()), 8), pg_current_wal_flush_lsn()
                        FROM pg_control_system()""",
                        row -> new ServerIdentity(
                                row.getString(1),
                                row.getLong(2),
                                Integer.parseInt(row.getString(3), 16),
                                Lsn.parse(row.getString(4))))
                .get(0);
    }

    /** PostgreSQL would count Extract as a standby: commits would wait for it, and it would replace a real one. */
    public static void refuseToBeSynchronous(Connection connection) throws SQLException {
        if (Sql.test(connection, """
                SELECT regexp_split_to_array(lower(current_setting('synchronous_standby_names')), '[\\s,()"]+')
                       && ARRAY['*', nullif(lower(current_setting('application_name')), '')]""")) {
            throw new Abend(
                    "PG-009",
                    "the source's synchronous_standby_names matches Extract, so the application's commits would wait"
                            + " for it.",
                    "name the real standbys in that setting, in place of *, and reload the server.");
        }
    }

    /** The origin that this database's transactions carry in a trail. */
    public String site() {
        return "pg" + Long.toUnsignedString(Long.parseLong(system), 36) + "." + database;
    }
}
