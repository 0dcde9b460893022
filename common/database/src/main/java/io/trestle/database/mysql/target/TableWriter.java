package io.trestle.database.mysql.target;

import io.trestle.database.jdbc.BoundColumn;
import io.trestle.database.jdbc.BoundTable;
import io.trestle.database.target.Pieces;
import io.trestle.database.target.Rejected;
import io.trestle.database.target.Rejections;
import io.trestle.database.target.RowChange;
import io.trestle.database.target.TargetTable.Ordering;
import io.trestle.model.Operation;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Turns the changes to one table into statements of a bounded size, and checks that each changed all its rows and
 * altered no value.
 */
final class TableWriter {
    /** The server sets memory aside for all the rest of a script at each statement, so scripts are kept short. */
    private static final int SCRIPT_BYTES = 128 << 10;

    /** For what follows a statement in its packet. */
    private static final int SLACK = 512;

    /** So many kinds of update are told apart at a time. */
    private static final int MOST_KINDS = 16;

    /** Warnings that a column was given something other than its value: cut, rounded, clamped or replaced. */
    private static final Set<Integer> ALTERED = Set.of(1048, 1263, 1264, 1265, 1292, 1299, 1366, 1406);

    /** The same, from the expression that puts a large value together. */
    private static final Set<Integer> GARBLED = Set.of(1300, 1301, 1977, 3854);

    private final BoundTable table;
    private final Script script;
    private final LargeValues large;
    private final Statements statements;
    private final int longest;
    private final int pieceBytes;

    TableWriter(BoundTable table, Script script, LargeValues large, int maxPacket) {
        this.table = table;
        this.script = script;
        this.large = large;
        statements = new Statements(table, script, large);
        longest = maxPacket - SLACK;
        pieceBytes = pieceBytes(maxPacket);
    }

    /** How much a script gathers before it is sent. */
    static int pieceBytes(int maxPacket) {
        return Math.min(SCRIPT_BYTES, maxPacket / 4);
    }

    void write(Operation operation, List<? extends RowChange> changes) throws SQLException {
        int most = statements.mostRows(operation);
        for (List<? extends RowChange> kind :
                operation == Operation.UPDATE && most > 1 ? kinds(changes) : List.of(changes)) {
            for (int from = 0; from < kind.size(); ) {
                int to = from + Math.min(most, kind.size() - from);
                Pieces.cut(kind.subList(from, to), pieceBytes, (piece, bytes) -> add(operation, piece, bytes));
                from = to;
            }
        }
    }

    /** Sorts updates into those that can share a statement; only neighbours, unless their order is free. */
    private List<List<RowChange>> kinds(List<? extends RowChange> updates) {
        int reach = table.ordering() == Ordering.FREE ? MOST_KINDS : 1;
        List<List<RowChange>> kinds = new ArrayList<>();
        for (RowChange update : updates) {
            List<RowChange> same = null;
            for (int i = kinds.size() - 1; same == null && i >= Math.max(0, kinds.size() - reach); i--) {
                same = statements.alike(kinds.get(i).get(0), update) ? kinds.get(i) : null;
            }
            if (same == null) {
                same = new ArrayList<>();
                kinds.add(same);
            }
            same.add(update);
        }
        return kinds;
    }

    private void add(Operation operation, List<? extends RowChange> piece, long bytes) throws SQLException {
        if (bytes > pieceBytes) {
            addLarge(operation, piece);
            return;
        }
        Sweep sweep = statements.sweep(operation, piece.size());
        if (sweep != null) {
            sweep.open(piece.size());
        }
        int start = script.size();
        statements.put(operation, piece);
        if (script.size() <= longest) {
            end(operation, piece.size());
            if (sweep != null) {
                sweep.close(operation);
            }
            if (script.size() >= pieceBytes) {
                script.send();
            }
            return;
        }
        script.cutTo(start);
        if (piece.size() == 1) {
            addLarge(operation, piece);
        } else {
            int half = piece.size() / 2;
            add(operation, piece.subList(0, half), 0);
            add(operation, piece.subList(half, piece.size()), 0);
        }
    }

    /** One change, in a script of its own. */
    private void addLarge(Operation operation, List<? extends RowChange> one) throws SQLException {
        script.send();
        large.begin(table.written().size());
        try {
            statements.put(operation, one);
            if (script.size() > longest) {
                throw large.tooLong("the statement", script.size());
            }
            end(operation, 1);
            script.send();
            large.end();
        } finally {
            large.reset();
        }
    }

    private void end(Operation operation, int rows) {
        script.end(result -> {
            if (result.getUpdateCount() != rows) {
                throw table.miscounted(operation, result.getUpdateCount() > rows);
            }
        });
        if (operation != Operation.DELETE) {
            // Even in strict mode some changes to a value are only notes, and the next statement clears them.
            script.add("SHOW WARNINGS", this::requireUnaltered);
        }
    }

    private void requireUnaltered(Statement result) throws SQLException {
        try (ResultSet warnings = result.getResultSet()) {
            while (warnings.next()) {
                int code = warnings.getInt(2);
                if (GARBLED.contains(code)) {
                    throw altered("a column", code);
                }
                // What the target computes for its own columns, it may round.
                for (BoundColumn column : ALTERED.contains(code) ? table.written() : List.<BoundColumn>of()) {
                    String name = column.target().name();
                    String said = warnings.getString(3);
                    if (said.contains("column '" + name + "'") || said.contains(".`" + name + "` at row")) {
                        throw altered(
                                "column " + name + ", of type "
                                        + column.target().type() + ",",
                                code);
                    }
                }
            }
        }
    }

    private static Rejected altered(String column, int code) {
        return new Rejected(
                "APPLY-012",
                column + " would round, cut or alter the value (warning " + code + ")",
                "give the target's column the source's type" + Rejections.AGAIN,
                null);
    }
}
