package io.trestle.database.postgres.source;

import io.trestle.database.Sql;
import io.trestle.params.TablePattern;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Takes out of a source what ADD TRANDATA put there. */
public final class Uninstall {
    private Uninstall() {}

    /** The slots of all Extracts, of any home, that read this database. */
    public static List<String> slots(Connection connection) throws SQLException {
        return Sql.strings(connection, """
                SELECT slot_name FROM pg_replication_slots
                WHERE database = current_database() AND slot_name LIKE 'trestle\\_%' AND NOT temporary ORDER BY 1""");
    }

    /** Whether a standby may have slots that the source does not show. */
    public static boolean mayBeMined(Connection connection) throws SQLException {
        return Sql.test(connection, """
                SELECT EXISTS (SELECT FROM pg_replication_slots WHERE slot_type = 'physical' AND catalog_xmin IS NOT NULL)""");
    }

    /** For a database that no Extract reads. Tables get back the replica identity that they had. */
    public static void everything(Connection connection) throws SQLException {
        if (!new SourceCatalog(connection).isInstalled()) {
            return;
        }
        Sql.run(connection, "SET lock_timeout = '2s'; SET trestle.busy = on; SET client_min_messages = warning");
        new Trandata(connection, line -> {}).delete(TablePattern.parse("*.*"));
        // The event triggers go with their functions.
        Sql.run(connection, "DROP PUBLICATION IF EXISTS trestle; DROP SCHEMA trestle CASCADE");
    }
}
