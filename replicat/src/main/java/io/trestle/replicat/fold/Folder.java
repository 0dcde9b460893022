package io.trestle.replicat.fold;

import io.trestle.database.target.Step;
import io.trestle.database.target.TargetTable;
import io.trestle.database.target.TargetTable.Ordering;
import io.trestle.model.Event;
import io.trestle.model.Operation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Turns changes, in the order of the trail, into the steps that have the same effect. Not thread-safe. */
public final class Folder {
    /** How much of what a table allows is done. */
    public enum Mode {
        FULL,
        /** Unique values are being handed from row to row, which works only in order. */
        CAUTIOUS,
        /** Each change is a statement. */
        NONE
    }

    private final Mode mode;
    private final List<Step> steps = new ArrayList<>();
    private final Map<Long, Lane> lanes = new HashMap<>();
    private final List<TargetTable> truncated = new ArrayList<>();
    private final List<TargetTable> deferring = new ArrayList<>();
    private long folded;

    public Folder(Mode mode) {
        this.mode = mode;
    }

    @SuppressWarnings("ReferenceEquality") // Tables that are bound alike are one instance.
    public void add(TargetTable table, Event.Change change) {
        if (change.operation() == Operation.TRUNCATE) {
            // Tables that foreign keys link can only be emptied together.
            closeLanes();
            truncated.add(table);
            return;
        }
        closeTruncate();
        if (table.defersChecks() && !deferring.contains(table)) {
            deferring.add(table);
        }
        Ordering ordering = table.ordering();
        if (ordering == Ordering.ALONE || mode == Mode.NONE) {
            closeLanes();
            steps.add(new Step.Write(table, change.operation(), List.of(Net.of(change))));
            return;
        }
        Lane lane = lanes.get(table.storage());
        if (lane == null || lane.table() != table) {
            closeLane(table);
            boolean keepOrder = mode == Mode.CAUTIOUS && ordering == Ordering.GUARDED;
            lane = new Lane(table, keepOrder ? Ordering.SEQUENTIAL : ordering);
            lanes.put(table.storage(), lane);
        }
        folded += lane.add(Net.of(change)) ? 1 : 0;
    }

    /**
     * Ends a source transaction.
     *
     * @param begunEarlier whether some of it has already been applied
     */
    public void endTransaction(boolean begunEarlier) {
        closeTruncate();
        if (begunEarlier) {
            closeLanes();
        } else if (deferring.isEmpty()) {
            return;
        }
        deferring.forEach(this::closeLane);
        deferring.clear();
        steps.add(new Step.Settle());
    }

    /** How many changes need no write of their own. */
    public long folded() {
        return folded;
    }

    /** Call it once, last. */
    public List<Step> finish() {
        closeTruncate();
        closeLanes();
        return steps;
    }

    private void closeTruncate() {
        if (!truncated.isEmpty()) {
            steps.add(new Step.Truncate(List.copyOf(truncated)));
            truncated.clear();
        }
    }

    private void closeLane(TargetTable table) {
        Lane lane = lanes.remove(table.storage());
        if (lane != null) {
            lane.close(steps);
        }
    }

    /** Always in one order, which keeps statements prepared and two Replicats out of deadlocks. */
    private void closeLanes() {
        if (!lanes.isEmpty()) {
            List<Lane> open = new ArrayList<>(lanes.values());
            open.sort(Comparator.comparing(lane -> lane.table().storage()));
            open.forEach(lane -> lane.close(steps));
            lanes.clear();
        }
    }
}
