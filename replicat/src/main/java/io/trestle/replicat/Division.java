package io.trestle.replicat;

import io.trestle.database.target.Step;
import io.trestle.database.target.Target;
import io.trestle.model.Event;
import io.trestle.trail.TrailPosition;
import java.util.List;

/**
 * Sorts the changes of one batch into shares. The last commits with the checkpoint, once all earlier batches have; the
 * others are applied before that. Applying the shares one after another, on one connection, is right too.
 */
interface Division {
    int shares();

    /**
     * Gives the share of each change of a source transaction, or of a piece of one.
     *
     * @param sources the trail's changes that they were made of, if the scheme {@link Scheme#needsSources needs them}
     */
    int[] divide(List<Route> routes, List<Event.Change> changes, List<Event.Change> sources);

    /** The memory that it takes for the batch's changes. */
    default long bytes() {
        return 0;
    }

    default void endTransaction(TrailPosition end) {}

    /**
     * Whether the finished batch is to go to the {@link Crew}.
     *
     * @param company whether other batches are on their way, or about to follow
     */
    boolean suits(Batch batch, boolean company);

    /**
     * Applies all shares but the last, on one of the crew's threads.
     *
     * @param own the session that is to commit the last
     */
    void runAhead(List<List<Step>> shares, Step.Advance advance, Target own);
}
