package io.trestle.database.postgres.target;

import io.trestle.database.target.RowChange;
import io.trestle.model.Row;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Oid;
import org.postgresql.util.PGBinaryObject;
import org.postgresql.util.PGobject;

/** One column of some changes as a {@code text[]} or {@code bytea[]} parameter, copied straight from the trail's bytes. */
@SuppressWarnings({"serial", "EqualsHashCode"}) // Only the driver sees one, while it binds it.
final class Values extends PGobject implements PGBinaryObject {
    private static final int HEADER = 20;

    enum Source {
        /** The value that finds the row. */
        LOCATOR,
        /** The new value; NULL where it is absent. */
        IMAGE,
        /** NULL where the column keeps its value, else empty. */
        CHANGED
    }

    /** What a parameter of a statement holds. */
    record Argument(Source source, BoundColumn column, boolean key) {}

    private final Argument argument;
    private final List<? extends RowChange> changes;
    private final int column;
    private final boolean binary;
    private final int length;
    private byte @Nullable [] encoded;

    Values(Argument argument, List<? extends RowChange> changes) {
        this.argument = argument;
        this.changes = changes;
        column = argument.column().index();
        binary = argument.column().binary() && argument.source() != Source.CHANGED;
        setType(binary ? "bytea[]" : "text[]");
        length = measure();
        // The rows are in the CPU's cache now, and won't be when the driver asks. A large value is spared the copy.
        if (length <= Pipeline.MAX_BYTES) {
            encoded = new byte[length];
            encode(encoded, 0);
        }
    }

    /** Whether a change gives a column a value; in a key, another than it has. */
    static boolean isChanged(RowChange change, int column, boolean key) {
        Row image = change.image(column);
        return !image.isAbsent(column) && !(key && image.sameAt(column, change.locator()));
    }

    @Override
    public int lengthInBytes() {
        return length;
    }

    @Override
    public void toBytes(byte[] bytes, int offset) {
        if (encoded != null) {
            System.arraycopy(encoded, 0, bytes, offset, length);
        } else {
            encode(bytes, offset);
        }
    }

    private int measure() {
        int total = HEADER + Integer.BYTES * changes.size();
        if (argument.source() != Source.CHANGED) {
            for (RowChange change : changes) {
                total += Math.max(0, row(change).length(column));
            }
        }
        return total;
    }

    private void encode(byte[] bytes, int offset) {
        ByteBuffer out = ByteBuffer.wrap(bytes, offset, bytes.length - offset);
        // One dimension, which may hold NULLs; the element type; the dimension's length and lower bound.
        out.putInt(1).putInt(1).putInt(binary ? Oid.BYTEA : Oid.TEXT);
        out.putInt(changes.size()).putInt(1);
        for (RowChange change : changes) {
            if (argument.source() == Source.CHANGED) {
                out.putInt(isChanged(change, column, argument.key()) ? 0 : -1);
                continue;
            }
            Row row = row(change);
            int size = row.length(column);
            out.putInt(Math.max(-1, size));
            if (size > 0) {
                out.put(row.bytes(), row.offset(column), size);
            }
        }
    }

    @Override
    public void setByteValue(byte[] bytes, int offset) {
        throw new UnsupportedOperationException("values are only sent");
    }

    @Override
    public boolean isNull() {
        return false;
    }

    private Row row(RowChange change) {
        return argument.source() == Source.LOCATOR ? change.locator() : change.image(column);
    }
}
