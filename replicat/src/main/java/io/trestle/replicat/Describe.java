package io.trestle.replicat;

import io.trestle.database.target.Rejected;
import io.trestle.database.target.TargetTable;
import io.trestle.model.Abend;
import io.trestle.model.Column;
import io.trestle.model.DataKind;
import io.trestle.model.Event;
import io.trestle.model.Row;
import io.trestle.model.TableDefinition;
import io.trestle.trail.Trail;
import io.trestle.trail.TrailPosition;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;

/** Says which change could not be applied. Of its values only the key appears, cut short. */
final class Describe {
    private static final int LONGEST_VALUE = 80;
    private static final int MOST_COLUMNS = 12;

    private Describe() {}

    static List<String> keyColumns(TableDefinition source, TargetTable table) {
        return Arrays.stream(table.key())
                .mapToObj(column -> source.columns().get(column).name())
                .toList();
    }

    static String change(Event.Change change, TargetTable table) {
        String source = table.name().equals(change.table().name())
                ? ""
                : " (from " + change.table().name() + ")";
        Row row = change.before() != null ? change.before() : change.after();
        if (row == null) {
            return "the TRUNCATE of " + table.name() + source;
        }
        StringJoiner key = new StringJoiner(", ", " with key (", ")");
        Arrays.stream(table.key()).limit(MOST_COLUMNS).forEach(index -> {
            Column column = change.table().columns().get(index);
            key.add(column.name() + "=" + value(row, index, column.kind()));
        });
        return "the " + change.operation() + " on " + table.name() + source + key;
    }

    static String place(Trail trail, TrailPosition position) {
        return trail.file(position.sequence()) + " RBA " + position.rba();
    }

    static Abend failure(String what, Rejected refusal) {
        return new Abend(
                refusal.code(),
                "cannot apply " + what + ": " + refusal.getMessage()
                        + ". All transactions before its own are committed.",
                refusal.hint(),
                refusal);
    }

    private static String value(Row row, int index, DataKind kind) {
        if (row.length(index) < 0) {
            return row.isNull(index) ? "NULL" : "absent";
        }
        int from = row.offset(index);
        int length = Math.min(row.length(index), LONGEST_VALUE);
        String text = kind == DataKind.BINARY
                ? "\\x" + HexFormat.of().formatHex(row.bytes(), from, from + length)
                : new String(row.bytes(), from, length, StandardCharsets.UTF_8).replaceAll("\\p{Cntrl}", " ");
        return length < row.length(index) ? text + "..." : text;
    }
}
