package io.trestle.replicat.parallel;

import io.trestle.database.target.TableKeys.Likeness;
import io.trestle.database.target.TableKeys.Part;
import io.trestle.database.target.TargetTable;
import io.trestle.model.Event;
import io.trestle.model.Row;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What is known of a row before and after a change. */
record Images(TargetTable table, Event.Change change) {
    boolean mayAlter(List<Part> parts) {
        Row after = Objects.requireNonNull(change.after());
        for (Part part : parts) {
            int column = part.index();
            if (column < 0) {
                return true;
            }
            Row before = image(column, false);
            if (!after.isAbsent(column) && (before == null || !after.sameAt(column, before))) {
                return true;
            }
        }
        return false;
    }

    boolean hasNull(List<Part> parts, boolean after) {
        for (Part part : parts) {
            Row row = part.index() < 0 ? null : image(part.index(), after);
            if (row != null && row.isNull(part.index())) {
                return true;
            }
        }
        return false;
    }

    /** @param whole false to leave out the parts that can't be compared, which both ends of a link might not do */
    long hash(List<Part> parts, boolean after, boolean whole) {
        long hash = KeyHash.EMPTY;
        for (Part part : parts) {
            if (part.likeness() != Likeness.UNKNOWN) {
                Row row = image(part.index(), after);
                hash = row == null
                        ? KeyHash.ANY
                        : KeyHash.add(hash, row, part.index(), part.likeness() == Likeness.EXACT);
            } else if (whole) {
                return KeyHash.ANY;
            }
        }
        return hash;
    }

    /** Of the exact new values of some columns. */
    long fingerprint(int[] columns) {
        Row after = change.after();
        if (after == null || columns.length == 0) {
            return Holds.UNKNOWN;
        }
        long hash = KeyHash.EMPTY;
        for (int column : columns) {
            hash = KeyHash.add(hash, after, column, true);
            if (hash == KeyHash.ANY) {
                return Holds.UNKNOWN;
            }
            hash = KeyHash.mix(hash + after.length(column)) | 1;
        }
        return hash;
    }

    /** The image that holds a column's value, or null. An update without an old image has kept its key. */
    private @Nullable Row image(int column, boolean after) {
        Row next = change.after();
        if (after && next != null && !next.isAbsent(column)) {
            return next;
        }
        Row old = change.before() != null ? change.before() : isKey(column) ? next : null;
        return old == null || old.isAbsent(column) ? null : old;
    }

    private boolean isKey(int column) {
        for (int part : table.key()) {
            if (part == column) {
                return true;
            }
        }
        return false;
    }
}
