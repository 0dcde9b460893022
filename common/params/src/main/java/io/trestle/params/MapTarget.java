package io.trestle.params;

import io.trestle.model.Abend;
import io.trestle.model.Operation;
import io.trestle.model.TableName;

/**
 * Where a source table's changes go.
 *
 * @param shared whether the MAPs could send another source table to the same target
 */
public record MapTarget(TargetName name, MapStatement map, boolean shared) {
    /** {@link Toggles.Action#ASK} only for a TRUNCATE; throw {@link #truncateUndecided} then. */
    public Toggles.Action action(Operation operation) {
        return map.toggles().resolve(operation, !shared);
    }

    public Abend truncateUndecided(TableName source) {
        return new Abend(
                "PARAM-004",
                source + " was truncated, but its target " + name + " may also hold rows of other source tables.",
                "write GETTRUNCATES (empty the whole target) or IGNORETRUNCATES above the MAP at " + map.location()
                        + ", and start the Replicat again.");
    }
}
