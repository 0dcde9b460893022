package io.trestle.database.postgres.source;

import io.trestle.database.Sql;
import io.trestle.database.postgres.SqlStates;
import io.trestle.model.Abend;
import java.sql.Connection;
import java.sql.SQLException;

/** The event triggers that announce schema changes and rewrites. All Extracts of a database share them. */
record DdlTriggers(Connection connection) {
    private static final String DROP = """
            DROP EVENT TRIGGER IF EXISTS trestle_capture_end;
            DROP EVENT TRIGGER IF EXISTS trestle_capture_drop;
            DROP EVENT TRIGGER IF EXISTS trestle_capture_rewrite;
            """;

    /** They fire in the order of their names, so a table is announced before {@code trestle_ddl} publishes it. */
    private static final String CREATE = """
            CREATE EVENT TRIGGER trestle_capture_end ON ddl_command_end EXECUTE FUNCTION trestle.capture_ddl();
            CREATE EVENT TRIGGER trestle_capture_drop ON sql_drop EXECUTE FUNCTION trestle.capture_hint();
            CREATE EVENT TRIGGER trestle_capture_rewrite ON table_rewrite EXECUTE FUNCTION trestle.capture_hint();
            ALTER EVENT TRIGGER trestle_capture_end ENABLE ALWAYS;
            ALTER EVENT TRIGGER trestle_capture_drop ENABLE ALWAYS;
            ALTER EVENT TRIGGER trestle_capture_rewrite ENABLE ALWAYS;
            SELECT trestle.learn_shapes()""";

    private static final String PUBLISHED = """
            SELECT EXISTS (SELECT FROM pg_publication p, pg_publication_rel r
                           WHERE pubname = 'trestle' AND prpubid = p.oid AND prrelid = 'trestle.announcements'::regclass)""";

    boolean areInstalled() throws SQLException {
        if (Sql.test(connection, "SELECT to_regprocedure('trestle.captures_ddl()') IS NULL")) {
            throw new Abend(
                    "PG-039",
                    "the schema trestle was made by an earlier release.",
                    "run ADD TRANDATA again for the same tables, which brings it up to date. Nothing is lost meanwhile.");
        }
        return Sql.test(connection, "SELECT trestle.captures_ddl()");
    }

    /** Does as much as this user may. The triggers on partitions, which need no superuser, announce too. */
    void install() throws SQLException {
        try {
            if (!Sql.test(connection, PUBLISHED)) {
                Sql.run(connection, "ALTER PUBLICATION trestle ADD TABLE trestle.announcements");
            }
            if (!areInstalled()) {
                Sql.run(connection, "SELECT pg_advisory_xact_lock(hashtext('trestle'));" + DROP + CREATE);
            }
        } catch (SQLException e) {
            if (!SqlStates.NO_PRIVILEGE.equals(e.getSQLState())) {
                throw e;
            }
        }
    }

    void removeAndUnpublish() throws SQLException {
        remove();
        if (Sql.test(connection, PUBLISHED)) {
            Sql.run(connection, "ALTER PUBLICATION trestle DROP TABLE trestle.announcements");
        }
    }

    private void remove() throws SQLException {
        if (Sql.test(connection, """
                SELECT EXISTS (SELECT FROM pg_event_trigger
                               WHERE evtname ~ '^trestle_capture_' AND pg_has_role(evtowner, 'USAGE'))""")) {
            Sql.run(connection, DROP + "DELETE FROM trestle.shapes");
        }
    }

    /** Notes whether an Extract has a slot on a standby, where this server can't see it. */
    void noteMined(String slot, boolean exists) throws SQLException {
        if (Sql.test(connection, """
                SELECT coalesce(has_table_privilege(to_regclass('trestle.mined_slots'), 'INSERT'), false)""")) {
            Sql.run(
                    connection,
                    exists
                            ? "INSERT INTO trestle.mined_slots VALUES (?) ON CONFLICT DO NOTHING"
                            : "DELETE FROM trestle.mined_slots WHERE slot = ?",
                    slot);
        }
    }

    void removeIfUnread() throws SQLException {
        if (Sql.test(connection, "SELECT to_regclass('trestle.mined_slots') IS NOT NULL")
                && Sql.test(connection, """
                SELECT NOT EXISTS (SELECT FROM trestle.mined_slots) AND NOT EXISTS (
                    SELECT FROM pg_replication_slots
                    WHERE database = current_database() AND slot_name ~ '^trestle' AND NOT temporary)""")) {
            remove();
        }
    }
}
