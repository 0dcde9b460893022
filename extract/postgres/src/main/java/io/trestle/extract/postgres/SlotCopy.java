package io.trestle.extract.postgres;

import io.trestle.database.Sql;
import io.trestle.database.postgres.Lsn;
import io.trestle.database.postgres.source.SourceSettings;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A connection that decodes {@link Chunk}s, each from a temporary copy of a slot. Reading uses the copy up, so the next
 * can start from it at once, while Extract's own slot waits for the trails. The server drops a copy with its session.
 */
final class SlotCopy {
    /** Bounds what large values put in the server's temporary files. */
    private static final Duration DECODING = Duration.ofSeconds(30);

    private final Connection connection;
    private final String name;

    /** The server drops the query of an Extract that was killed. Only a superuser may limit temporary files. */
    SlotCopy(Connection connection) throws SQLException {
        this.connection = connection;
        name = Sql.string(connection, """
                SELECT 'trestle_chunk_' || pg_backend_pid(),
                    set_config('client_connection_check_interval', '200', false),
                    CASE WHEN current_setting('is_superuser')::bool AND current_setting('temp_file_limit') = '-1'
                        THEN set_config('temp_file_limit', '2GB', false) END""");
        SourceSettings.allowDecodingMemory(connection);
    }

    Connection connection() {
        return connection;
    }

    String name() {
        return name;
    }

    /** False if that would take the server's last unused slot. */
    boolean copy(String slot) throws SQLException {
        return !Sql.strings(connection, """
                SELECT pg_copy_logical_replication_slot(?::name, ?::name, true)
                WHERE (SELECT count(*) + 1 FROM pg_replication_slots) < current_setting('max_replication_slots')::int""", slot, name).isEmpty();
    }

    /** Null if the server has not decoded it in time. */
    @Nullable
    Chunk read(long upTo) throws SQLException {
        return Chunk.fetch(connection, name, upTo, DECODING);
    }

    /** Call it once its chunk has been read. */
    void drop() throws SQLException {
        Sql.run(connection, "SELECT pg_drop_replication_slot(?::name)", name);
    }

    long logEnd() throws SQLException {
        return Lsn.parse(Sql.string(connection, "SELECT pg_current_wal_flush_lsn()"));
    }

    /**
     * How far the log has reached all standbys for which Extract's own slot would wait, as a copy does not. A name that
     * is no sound slot's counts as nowhere.
     */
    long replicated() throws SQLException {
        return Lsn.parse(Sql.string(connection, """
                SELECT coalesce(min(coalesce(restart_lsn, '0/0')), '7FFFFFFF/0')
                FROM regexp_split_to_table(lower(current_setting('synchronized_standby_slots', true)), '[\\s,"]+') named
                LEFT JOIN pg_replication_slots ON slot_name = named AND slot_type = 'physical' AND wal_status <> 'lost'
                WHERE named <> ''"""));
    }
}
