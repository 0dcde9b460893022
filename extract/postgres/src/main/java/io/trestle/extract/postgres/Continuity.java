package io.trestle.extract.postgres;

import io.trestle.database.postgres.Lsn;
import io.trestle.database.postgres.source.LogState;
import io.trestle.database.postgres.source.ServerIdentity;
import io.trestle.database.postgres.source.Slots;
import io.trestle.model.Abend;
import java.sql.SQLException;
import java.util.Optional;

/**
 * Checks that a server still has the very log that an Extract was reading. Asked for a position that its slot has
 * passed, PostgreSQL starts further on without complaint.
 */
final class Continuity {
    private Continuity() {}

    static void check(String group, LogState state, ServerIdentity server, Slots slots) throws SQLException {
        if (!server.system().equals(state.system()) || server.database() != state.database()) {
            throw new Abend(
                    "PG-013",
                    "the source is another " + (server.system().equals(state.system()) ? "database" : "server")
                            + " than the one that this Extract was added for.",
                    "correct SOURCEDB. To capture from this one, add a new Extract with a new trail.");
        }
        if (server.timeline() != state.timeline()) {
            throw gap(
                    group,
                    "the source is on timeline " + server.timeline() + ", not " + state.timeline()
                            + ": a standby was promoted, or a backup restored");
        }
        Optional<Slots.Slot> slot = slots.find(state.slot());
        if (slot.isEmpty() || !slot.get().here()) {
            throw gap(group, "slot " + state.slot() + " no longer exists");
        }
        if (slot.get().lost()) {
            throw gap(group, "the server has removed log that slot " + state.slot() + " needed");
        }
        if (slot.get().confirmed() > state.position()) {
            throw gap(
                    group,
                    "slot " + state.slot() + " is at " + Lsn.format(slot.get().confirmed())
                            + ", past the checkpoint at " + Lsn.format(state.position())
                            + ": it was made anew, or read by somebody else");
        }
    }

    /** Refuses to resume at a position that the server has not reached, which would skip what it writes next. */
    static void checkReached(String group, long position, ServerIdentity server) {
        if (position > server.flushed()) {
            throw gap(
                    group,
                    "the source's log ends at " + Lsn.format(server.flushed()) + ", before " + Lsn.format(position)
                            + " which was already captured: it was set back in time");
        }
    }

    static Abend gap(String group, String cause) {
        return new Abend(
                "PG-014",
                "there is a gap in the source's log: " + cause + ".",
                "changes may be missing, so the target must be loaded afresh. ALTER EXTRACT " + group
                        + ", BEGIN NOW starts again from the present.");
    }
}
