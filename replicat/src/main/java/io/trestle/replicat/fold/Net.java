package io.trestle.replicat.fold;

import io.trestle.database.target.RowChange;
import io.trestle.model.Event;
import io.trestle.model.Operation;
import io.trestle.model.Row;
import java.util.Objects;

/** The net of consecutive changes to one row, and its place in its {@link Lane}. */
public final class Net extends RowChange {
    Operation operation;

    /** Changes are applied by slot, lowest first. */
    int slot;

    /** The first slot that comes after the earlier changes to its key. */
    int earliest;

    /** Whether it gives its row another key. */
    boolean moves;

    /** Whether it only stands for the key that another change gives its row, and is not applied itself. */
    boolean arrival;

    int hash;

    private Net(Operation operation, Row locator, Row after) {
        super(locator, after);
        this.operation = operation;
    }

    /** For an insert, an update or a delete. */
    public static Net of(Event.Change change) {
        Row locator = Objects.requireNonNull(change.before() != null ? change.before() : change.after());
        return new Net(change.operation(), locator, change.after() != null ? change.after() : locator);
    }

    /** Stands for the new key of this update. */
    Net arrival() {
        Net arrival = new Net(operation, locator(), image(0));
        arrival.moves = true;
        arrival.arrival = true;
        return arrival;
    }

    /** The image that holds a column of the key under which this is filed. */
    Row keyImage(int column) {
        return arrival && !image(column).isAbsent(column) ? image(column) : locator();
    }
}
