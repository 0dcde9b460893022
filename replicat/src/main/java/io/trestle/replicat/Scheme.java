package io.trestle.replicat;

import org.jspecify.annotations.Nullable;

/** How a {@link Crew} shares work out. Only the thread that reads the trail calls it. */
interface Scheme {
    /** How many batches may be on their way at once. */
    int width();

    /**
     * For the next batch; null if that is for the Replicat's own connection.
     *
     * @param oldest of the first batch that the crew has not committed
     */
    @Nullable
    Division divide(@Nullable Division oldest);

    /** Whether its divisions look at the trail's changes, beside the mapped ones. */
    default boolean needsSources() {
        return false;
    }

    default long mostChanges() {
        return Long.MAX_VALUE;
    }

    /** @param backlog whether there was more to read when the batch was handed over */
    default void committed(Batch batch, boolean backlog) {}

    /** The crew has rolled back all that it had not committed. */
    default void rolledBack() {}

    /** The cause of that may be that there are several connections. */
    default void failed() {}

    /** The Replicat's own connection has rolled back too. */
    default void recovered() {}

    /** There is nothing to apply, and no batch is on its way. */
    default void idle() {}

    default void forgetTables() {}
}
