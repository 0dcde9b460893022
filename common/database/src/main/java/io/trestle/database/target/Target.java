package io.trestle.database.target;

import io.trestle.database.cascade.Cascading;
import io.trestle.database.cascade.Dependant;
import io.trestle.database.conflict.Locking;
import io.trestle.database.ddl.DdlSession;
import io.trestle.model.Operation;
import io.trestle.model.TableDefinition;
import io.trestle.params.TargetName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A Replicat's session with its target. A transaction opens with the first step, which is a {@link Step.Advance} or a
 * {@link Step.Open}, and is marked as Replicat's own before anything else is written. It may have further advances. After a
 * {@link Rejected} only {@link #rollback} may follow, or {@link #undo} unless it is a passing one; after any other
 * failure the session is of no more use. One thread at a time.
 */
public interface Target {
    /** Makes further sessions, once the checkpoint is claimed. Any thread may use it. */
    interface Helpers {
        /**
         * It writes to the tables that the first session has bound, and waits for a lock for only a second.
         *
         * @param usersSettings makes those that the first session has beyond Replicat's own
         */
        Target on(Connection connection, Runnable usersSettings) throws SQLException;
    }

    /** Null unless several sessions can apply side by side. */
    @Nullable
    Helpers helpers();

    /** Whether they are used where no parameter asks for them: they need no more privileges, and lock only their rows. */
    default boolean helpersAreFree() {
        return false;
    }

    /** On the same connection, so not to be closed, nor used inside a transaction. */
    TargetAdmin admin();

    /**
     * Reads a group's row, waiting for any transaction that is still changing it. What the given function then chooses
     * is stored, durably, and returned.
     */
    CheckpointRow claim(TargetName checkpointTable, CheckpointRow fresh, CheckpointRow.Choice choice);

    /**
     * Finds a table and matches a source's columns to it, or abends saying why it can't take that source's rows.
     * Sources with equal columns get the same instance.
     */
    TargetTable bind(TableDefinition source, TargetName target);

    /** Finds a table for cascades to go into, or null if there is none. They are written as a {@link Cascading}. */
    @Nullable
    Dependant dependant(TargetName target);

    /**
     * The same table, for updates and deletes that find their row only if it has their {@linkplain RowChange#locator
     * locator}'s values in these columns too. It may miss a value that is spelled otherwise. Null if there is no such
     * way to the table. Equal arguments give the same instance.
     */
    default @Nullable TargetTable expecting(TargetTable table, int[] columns) {
        return null;
    }

    /** Runs the steps in order, in as few round trips as may be. */
    void apply(List<Step> steps);

    /** The same, but a lock that another session holds is soon a passing refusal, where the database can do that. */
    default void applyImpatiently(List<Step> steps) {
        apply(steps);
    }

    /** Applies one change by itself, so that a {@link Rejected} says exactly what is wrong with it. */
    void apply(TargetTable table, Operation operation, RowChange change);

    /** Runs the steps, makes sure that no table written to was altered since it was bound, and commits durably. */
    void commit(List<Step> steps);

    /** Sets the point in the open transaction to which {@link #undo} goes back, in place of any earlier one. */
    void savepoint();

    /** Undoes all since the last {@link #savepoint}, which stays set. The transaction goes on from there. */
    void undo();

    void rollback();

    /** Says, before any table is bound, that no changes will be folded, so that no key need be watched for that. */
    default void forgoFolding() {}

    /** Has tables bound afresh from now on. Those bound so far can't be used any more. */
    void forgetTables();

    /** Once the checkpoint is claimed. */
    DdlSession ddl();

    /** For finding conflicts. Abends if the database can't. */
    Locking locking();

    /** Fails if the database has gone away. Writes nothing. */
    void ping();
}
