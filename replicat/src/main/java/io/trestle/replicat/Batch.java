package io.trestle.replicat;

import io.trestle.database.target.Step;
import io.trestle.model.Event;
import io.trestle.model.Operation;
import io.trestle.replicat.fold.Folder;
import io.trestle.trail.TrailReader;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One target transaction: whole source transactions, or a single one that is applied piece by piece. */
final class Batch {
    private static final List<Operation> OPERATIONS = List.of(Operation.values());

    private final Folder.Mode mode;
    private final IdentityHashMap<Route, long[]> counts = new IdentityHashMap<>();
    private Folder folder;
    private int transactions;
    private long changes;
    private long folded;
    private Event.@Nullable Begin last;
    private TrailReader.@Nullable Bookmark end;

    Batch(Folder.Mode mode) {
        this.mode = mode;
        folder = new Folder(mode);
    }

    void add(Route route, Event.Change change) {
        folder.add(route.table(), change);
        note(route, change.operation());
    }

    /** Counts a change that is applied by other means. */
    @SuppressWarnings("EnumOrdinal") // The ordinal never leaves this class.
    void note(Route route, Operation operation) {
        counts.computeIfAbsent(route, unseen -> new long[OPERATIONS.size()])[operation.ordinal()]++;
        changes++;
    }

    void endTransaction(Event.Begin begin, TrailReader.Bookmark after, boolean begunEarlier) {
        folder.endTransaction(begunEarlier);
        transactions++;
        last = begin;
        end = after;
    }

    /** The steps for what was added since the last call. The batch lets go of their rows. */
    List<Step> takeSteps() {
        List<Step> steps = folder.finish();
        folded += folder.folded();
        folder = new Folder(mode);
        return steps;
    }

    /** Adds its changes to the statistics: call it once they are committed. */
    void count() {
        counts.forEach((route, each) -> {
            for (int i = 0; i < each.length; i++) {
                route.counter().add(OPERATIONS.get(i), each[i]);
            }
        });
    }

    int transactions() {
        return transactions;
    }

    long changes() {
        return changes;
    }

    long folded() {
        return folded;
    }

    Event.Begin last() {
        return Objects.requireNonNull(last);
    }

    TrailReader.Bookmark end() {
        return Objects.requireNonNull(end);
    }
}
