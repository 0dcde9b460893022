package io.trestle.database.postgres.target;

import io.trestle.database.target.RowChange;
import io.trestle.model.Row;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.CopyManager;

/** Streams inserts through COPY in its text format, so that the server works on one buffer while the next is filled. */
final class Copy {
    private static final int BUFFER = 64 << 10;

    /** So many bytes of a value still fit half of the buffer when each takes two. */
    private static final int PIECE = BUFFER / 4;

    private static final byte[] HEX = {'0', '1', '2', '3', '4', '5', '6', '7', '8', '9', 'a', 'b', 'c', 'd', 'e', 'f'};

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());
    private static final long ONES = 0x0101010101010101L;

    private final CopyManager manager;
    private final byte[] buffer = new byte[BUFFER + 16];
    private int size;

    Copy(CopyManager manager) {
        this.manager = manager;
    }

    /** Gives the number of rows inserted. No column of any change is absent. */
    long insert(BoundTable table, List<? extends RowChange> changes) throws SQLException {
        BoundColumn[] columns = table.written().toArray(BoundColumn[]::new);
        String names = table.written().stream().map(BoundColumn::name).collect(Collectors.joining(", "));
        CopyIn copy = manager.copyIn("COPY " + SqlText.name(table.name()) + " (" + names + ") FROM STDIN");
        size = 0;
        for (RowChange change : changes) {
            addRow(columns, change, copy);
        }
        copy.writeToCopy(buffer, 0, size);
        return copy.endCopy();
    }

    private void addRow(BoundColumn[] columns, RowChange change, CopyIn copy) throws SQLException {
        for (BoundColumn column : columns) {
            int index = column.index();
            Row row = change.image(index);
            int from = row.offset(index);
            int end = from + row.length(index);
            if (row.isNull(index)) {
                buffer[size++] = '\\';
                buffer[size++] = 'N';
            } else if (column.binary()) {
                buffer[size++] = '\\';
                buffer[size++] = '\\';
                buffer[size++] = 'x';
            }
            do {
                if (size > BUFFER / 2) {
                    copy.writeToCopy(buffer, 0, size);
                    size = 0;
                }
                int to = Math.min(end, from + PIECE);
                size = column.binary() ? hex(row.bytes(), from, to) : escaped(row.bytes(), from, to);
                from = to;
            } while (from < end);
            buffer[size++] = '\t';
        }
        buffer[size - 1] = '\n';
    }

    private int escaped(byte[] bytes, int from, int to) {
        int plain = from;
        while (plain + Long.BYTES <= to && isPlain((long) WORDS.get(bytes, plain))) {
            plain += Long.BYTES;
        }
        System.arraycopy(bytes, from, buffer, size, plain - from);
        int at = size + plain - from;
        for (int i = plain; i < to; i++) {
            byte next = bytes[i];
            if (next == '\\' || next == '\t' || next == '\n' || next == '\r') {
                buffer[at++] = '\\';
                next = (byte) (next == '\t' ? 't' : next == '\n' ? 'n' : next == '\r' ? 'r' : '\\');
            }
            buffer[at++] = next;
        }
        return at;
    }

    /** Whether none of eight bytes is a backslash or below 14, as tab and the line ends are. */
    private static boolean isPlain(long word) {
        long zeroAtBackslash = word ^ (ONES * '\\');
        long borrows = ((word - ONES * 14) & ~word) | ((zeroAtBackslash - ONES) & ~zeroAtBackslash);
        return (borrows & (ONES << 7)) == 0;
    }

    private int hex(byte[] bytes, int from, int to) {
        int at = size;
        for (int i = from; i < to; i++) {
            buffer[at++] = HEX[(bytes[i] >> 4) & 0xF];
            buffer[at++] = HEX[bytes[i] & 0xF];
        }
        return at;
    }
}
