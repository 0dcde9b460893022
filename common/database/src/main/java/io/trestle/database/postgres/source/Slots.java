package io.trestle.database.postgres.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.trestle.database.Sql;
import io.trestle.database.postgres.Lsn;
import io.trestle.database.postgres.SqlStates;
import io.trestle.model.Abend;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;

/** The replication slots that hold a server's log for Extracts. */
public final class Slots {
    private static final int CREATE_TIMEOUT_SECONDS = 10;
    private static final String CANCELED = "57014";

    /**
     * @param here whether it belongs to the connection's database
     * @param invalidation the server's word for why the slot can no longer be read; empty if it can
     */
    public record Slot(String database, boolean here, String invalidation, long confirmed) {
        public boolean lost() {
            return !invalidation.isEmpty();
        }
    }

    /** @param roomBytes how much more log the server keeps before it gives the slot up; negative for no limit */
    public record Holding(long bytes, long roomBytes) {}

    private final Connection connection;

    public Slots(Connection connection) {
        this.connection = connection;
    }

    /** Slots are named server-wide, so the name also tells homes apart. */
    static String name(String group, String homeId) {
        String unique =
                UUID.nameUUIDFromBytes((homeId + "/" + group).getBytes(UTF_8)).toString();
        return "trestle_" + group.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "_") + "_" + unique.substring(0, 8);
    }

    /** Another name, since a standby may also hold a synced copy of the primary's slot. */
    static String minedName(String group, String homeId) {
        return name(group, homeId) + "_mined";
    }

    /** Passes over a standby's copy of a failover slot, which can't be read or dropped there. */
    public Optional<Slot> find(String name) throws SQLException {
        return Sql.list(
                        connection,
                        """
                        SELECT database, database = current_database(),
                               coalesce(newer ->> 'invalidation_reason', CASE
                                   WHEN (newer ->> 'conflicting')::boolean THEN 'rows_removed'
                                   WHEN wal_status = 'lost' OR restart_lsn IS NULL THEN 'wal_removed' END, ''),
                               coalesce(confirmed_flush_lsn, '0/0')
                        FROM pg_replication_slots s, to_jsonb(s) newer
                        WHERE slot_name = ? AND NOT (pg_is_in_recovery() AND newer @> '{"synced": true}')""",
                        row -> new Slot(
                                row.getString(1), row.getBoolean(2), row.getString(3), Lsn.parse(row.getString(4))),
                        name)
                .stream()
                .findFirst();
    }

    public Optional<Holding> holding(String name) throws SQLException {
        return Sql.list(
                        connection,
                        "SELECT greatest(" + ServerIdentity.END + " - restart_lsn, 0)::int8,"
                                + " CASE WHEN safe_wal_size IS NULL THEN -1 ELSE greatest(safe_wal_size, 0) END"
                                + " FROM pg_replication_slots WHERE slot_name = ?",
                        row -> new Holding(row.getLong(1), row.getLong(2)),
                        name)
                .stream()
                .findFirst();
    }

    /** Whether the server can have its standbys keep copies of a slot. */
    boolean canFailOver() throws SQLException {
        return connection.getMetaData().getDatabaseMajorVersion() >= 17;
    }

    /** Makes a slot on a primary: a failover slot, where there are such. */
    void create(String name) throws SQLException {
        create(name, canFailOver() ? ", failover => true" : "", this);
    }

    void createOnStandby(String name, Slots primary) throws SQLException {
        // There the wait is not for a lock.
        Sql.run(connection, "SET statement_timeout = '" + CREATE_TIMEOUT_SECONDS + "s'");
        create(name, "", primary);
        Sql.run(connection, "SET statement_timeout = 0");
    }

    /** The server waits for the transactions that are open, and drops the half-made slot if the wait times out. */
    private void create(String name, String options, Slots primary) throws SQLException {
        try {
            Sql.run(
                    connection,
                    "SELECT set_config('lock_timeout', ?, true), pg_create_logical_replication_slot(?, 'pgoutput'"
                            + options + ")",
                    CREATE_TIMEOUT_SECONDS + "s",
                    name);
        } catch (SQLException e) {
            if (!SqlStates.LOCK_NOT_AVAILABLE.equals(e.getSQLState()) && !CANCELED.equals(e.getSQLState())) {
                throw e;
            }
            List<String> open = primary.oldestTransactions();
            throw new Abend(
                    "PG-007",
                    "slot " + name + " was not created: it waited " + CREATE_TIMEOUT_SECONDS
                            + " s for open transactions to end"
                            + (open.isEmpty() ? "." : ". The oldest are:\n  " + String.join("\n  ", open)),
                    "let them end, or end them, and run the command again. Nothing was left on the server.",
                    e);
        }
    }

    /** The session of an Extract that has just stopped may take a moment to let go. */
    void drop(String name) throws SQLException {
        String holder = "SELECT active_pid FROM pg_replication_slots WHERE slot_name = ? AND active";
        for (int tries = 0; tries < 50 && !Sql.strings(connection, holder, name).isEmpty(); tries++) {
            Sql.run(connection, "SELECT pg_sleep(0.1)");
        }
        Sql.run(connection, "SELECT pg_drop_replication_slot(?)", name);
    }

    List<String> describeAll() throws SQLException {
        return Sql.strings(connection, """
                SELECT format('%s: %s, holding %s of log', slot_name, CASE WHEN active THEN 'in use' ELSE 'idle' END,
                              coalesce(pg_size_pretty(log_end - restart_lsn), 'none'))
                FROM pg_replication_slots, (SELECT\s""" + ServerIdentity.END + """
                ) server(log_end)
                WHERE slot_name LIKE 'trestle\\_%' AND database = current_database() AND NOT temporary
                ORDER BY slot_name""");
    }

    private List<String> oldestTransactions() throws SQLException {
        return Sql.strings(connection, """
                SELECT what FROM (
                    SELECT format('session %s of %s in database %s%s', pid, usename, datname,
                                  ', ' || state || ' since ' || date_trunc('second', xact_start)), backend_xid
                    FROM pg_stat_activity WHERE backend_xid IS NOT NULL
                    UNION ALL
                    SELECT format('prepared transaction %L in database %s', gid, database), transaction
                    FROM pg_prepared_xacts) open(what, xid)
                ORDER BY age(xid) DESC LIMIT 5""");
    }
}
