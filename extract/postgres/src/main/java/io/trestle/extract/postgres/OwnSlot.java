package io.trestle.extract.postgres;

import io.trestle.database.Sql;
import io.trestle.database.postgres.Lsn;
import io.trestle.runtime.Threads;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Extract's slot while no stream holds it. It is advanced only to positions that Extract has acknowledged, and so synced
 * and checkpointed. Each advance reads the log again from the slot's restart point.
 */
final class OwnSlot {
    /** How far it may stay behind during a backlog: 2 GB, unless the server gives it up sooner, or when it is idle. */
    private static final String SLACK = """
            CASE WHEN current_setting('idle_replication_slot_timeout', true) <> '0' OR safe_wal_size < 0 THEN 0
                ELSE least(2147483648, safe_wal_size) END""";

    /** Below this, the stream reads from the restart point about as quickly as a second advance would. */
    private static final long NEAR = 64 << 20;

    private static final Duration CHECKPOINTING = Duration.ofMinutes(1);
    private static final Duration POLL = Duration.ofMillis(2);

    private final String name;
    private final AtomicLong checkpoints = new AtomicLong();
    private volatile long acknowledged;
    private volatile boolean waiting;

    OwnSlot(String name) {
        this.name = name;
    }

    String name() {
        return name;
    }

    /** Whether it waits for an acknowledgement. */
    boolean waiting() {
        return waiting;
    }

    /** Extract has acknowledged all that it can for now. */
    void acknowledge(long position) {
        acknowledged = position;
        checkpoints.incrementAndGet();
    }

    /** Lets the server discard some log, if that is due. */
    void follow(Connection connection) throws SQLException {
        advance(connection, acknowledged, "confirmed_flush_lsn + " + SLACK + " <");
    }

    /**
     * Brings it to a position, and its restart point near that. False if the position is not acknowledged, as while one
     * of several trails is out of reach.
     *
     * @param hurry asks for a checkpoint
     */
    boolean settle(Connection connection, long position, Runnable hurry) throws SQLException {
        if (!awaitAcknowledged(connection, position, hurry)) {
            return false;
        }
        // The first pass mostly just finds the restart point that the second moves to.
        if (advance(connection, position, "confirmed_flush_lsn <")
                && position - restartPoint(connection, name) > NEAR) {
            advance(connection, position, "confirmed_flush_lsn =");
        }
        return true;
    }

    /** Where decoding from any slot begins. */
    static long restartPoint(Connection connection, String slot) throws SQLException {
        return Lsn.parse(Sql.string(
                connection,
                "SELECT coalesce(max(restart_lsn), '0/0') FROM pg_replication_slots WHERE slot_name = ?",
                slot));
    }

    private boolean awaitAcknowledged(Connection connection, long position, Runnable hurry) throws SQLException {
        // The next checkpoint may have begun before the position was reached, but not the one after it.
        long telling = checkpoints.get() + 2;
        long deadline = System.nanoTime() + CHECKPOINTING.toNanos();
        while (acknowledged < position
                && checkpoints.get() < telling
                && !connection.isClosed()
                && System.nanoTime() - deadline < 0) {
            waiting = true;
            hurry.run();
            Threads.pause(POLL);
        }
        waiting = false;
        return acknowledged >= position;
    }

    /** Does so, and says so, only if a condition holds, which ends with a comparison to the new position. */
    private boolean advance(Connection connection, long position, String condition) throws SQLException {
        String to = Lsn.format(position);
        String advance = "SELECT pg_replication_slot_advance(slot_name, ?::pg_lsn) FROM pg_replication_slots"
                + " WHERE slot_name = ? AND " + condition + " ?::pg_lsn";
        // It may be silent for long. A dead link shows on the connection that checks the tables.
        int usual = connection.getNetworkTimeout();
        connection.setNetworkTimeout(Runnable::run, 0);
        try {
            return !Sql.strings(connection, advance, to, name, to).isEmpty();
        } finally {
            if (!connection.isClosed()) {
                connection.setNetworkTimeout(Runnable::run, usual);
            }
        }
    }
}
