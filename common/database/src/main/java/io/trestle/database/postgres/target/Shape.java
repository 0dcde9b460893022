package io.trestle.database.postgres.target;

import io.trestle.database.target.Rejections;
import io.trestle.database.target.RowChange;
import io.trestle.model.Operation;
import java.util.BitSet;
import java.util.List;

/**
 * All that the text of a statement depends on besides its table. Bits stand for source columns.
 *
 * @param sometimes the columns to which some change gives a value
 * @param always those to which every change does
 * @param nullInKey the key columns that are NULL in some change
 * @param scans whether to find all the rows in one pass over the table
 * @param expected the columns beside the key in which a row must have its locator's value
 */
record Shape(Operation operation, BitSet sometimes, BitSet always, BitSet nullInKey, boolean scans, BitSet expected) {
    /** From about this many rows on, one slow pass over a table without an index beats a quick pass for each. */
    private static final int WORTH_A_SCAN = 32;

    static Shape of(BoundTable table, Operation operation, List<? extends RowChange> changes) {
        boolean scans = mayScan(table, operation) && changes.size() >= WORTH_A_SCAN;
        Shape shape = new Shape(operation, new BitSet(), new BitSet(), new BitSet(), scans, new BitSet());
        if (operation != Operation.DELETE) {
            shape.noteValues(table, changes);
        }
        if (shape.locates()) {
            for (BoundColumn column : table.rowKey().columns()) {
                shape.noteKeys(column, changes);
            }
        }
        return shape;
    }

    /** A column that is found as it was, and that no change alters, need not be written. */
    void expect(List<BoundColumn> columns, List<? extends RowChange> changes) {
        for (int i = 0; i < columns.size() && locates(); i++) {
            int column = columns.get(i).index();
            expected.set(column);
            if (sometimes.get(column) && !isAltered(column, changes)) {
                sometimes.clear(column);
                always.clear(column);
            }
        }
    }

    private static boolean isAltered(int column, List<? extends RowChange> changes) {
        for (RowChange change : changes) {
            if (change.alters(column)) {
                return true;
            }
        }
        return false;
    }

    static boolean mayScan(BoundTable table, Operation operation) {
        return operation != Operation.INSERT && !table.rowKey().indexed() && table.takesAnyOrder();
    }

    boolean locates() {
        return operation != Operation.INSERT;
    }

    /** Goes row by row, since a piece of inserts is larger than the CPU's cache. */
    private void noteValues(BoundTable table, List<? extends RowChange> changes) {
        List<BoundColumn> columns = table.written();
        int[] places = new int[columns.size()];
        boolean[] keys = new boolean[places.length];
        for (int i = 0; i < places.length; i++) {
            places[i] = columns.get(i).index();
            keys[i] = locates() && table.isKey(places[i]);
        }
        int[] changed = new int[places.length];
        for (RowChange change : changes) {
            for (int i = 0; i < places.length; i++) {
                changed[i] += Values.isChanged(change, places[i], keys[i]) ? 1 : 0;
            }
        }
        for (int i = 0; i < places.length; i++) {
            if (operation == Operation.INSERT && changed[i] < changes.size()) {
                throw Rejections.absent(columns.get(i).source());
            }
            sometimes.set(places[i], changed[i] > 0);
            always.set(places[i], changed[i] == changes.size());
        }
    }

    private void noteKeys(BoundColumn column, List<? extends RowChange> changes) {
        for (RowChange change : changes) {
            if (change.locator().isAbsent(column.index())) {
                throw Rejections.absent(column.source());
            }
            if (change.locator().isNull(column.index())) {
                nullInKey.set(column.index());
            }
        }
    }
}
