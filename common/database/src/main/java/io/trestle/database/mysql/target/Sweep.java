package io.trestle.database.mysql.target;

import io.trestle.database.jdbc.Attribute.Trait;
import io.trestle.database.jdbc.BoundTable;
import io.trestle.database.target.RowChange;
import io.trestle.model.Operation;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/**
 * Updates or deletes many rows in one pass over a table that has no index to find them by. Each change has a number, and a
 * variable has a character for each, which shows whether it has found a row. If all have, and as many rows were written
 * as there are changes, each has had exactly one.
 */
final class Sweep {
    /** The server tries a row against groups of so many changes, and then against each change of a likely group. */
    private static final int GROUP = 64;

    static final int MOST_ROWS = GROUP * GROUP;

    private static final String NUMBER = "@trestle_number";
    private static final String FOUND = "@trestle_found";

    /** So many columns are looked up in lists, which rules most rows out before the changes are tried in turn. */
    private static final int SIEVES = 3;

    private static final int LONGEST_SIEVED = 255;

    private final BoundTable table;
    private final Script out;
    private final Literals[] written;
    private final Literals[] key;

    Sweep(BoundTable table, Script out, Literals[] written, Literals[] key) {
        this.table = table;
        this.out = out;
        this.written = written;
        this.key = key;
    }

    /** Whether rows can only be found by reading the table, and nothing notices the order in which they are. */
    static boolean suits(BoundTable table) {
        return !table.rowKey().indexed() && !table.written().isEmpty() && !table.competes() && !table.fires();
    }

    /** Whether two updates can be in one statement: each has a value for any column to which the other gives one. */
    boolean alike(RowChange one, RowChange other) {
        for (Literals column : written) {
            int index = column.index();
            if (!table.isKey(index) && table.assigns(one, index) != table.assigns(other, index)) {
                return false;
            }
        }
        return true;
    }

    /** Adds what comes before the statement. */
    void open(int changes) {
        out.add("SET " + NUMBER + "=0," + FOUND + "=REPEAT(_binary'0'," + changes + ")", Script.Outcome.IGNORED);
    }

    /** Adds what comes after it. */
    void close(Operation operation) {
        out.add("SELECT LOCATE(_binary'0'," + FOUND + ")", result -> {
            try (ResultSet found = result.getResultSet()) {
                if (!found.next() || found.getLong(1) != 0) {
                    throw table.miscounted(operation, false);
                }
            }
        });
    }

    /** The first assignment finds the row's change for all, since the later ones see the row half changed. */
    void putAssignments(List<? extends RowChange> changes) throws SQLException {
        boolean first = true;
        for (Literals column : written) {
            int index = column.index();
            if (changes.stream().anyMatch(change -> table.assigns(change, index))) {
                (first ? out : out.put(',')).put(column.name()).put("=CASE (");
                if (first) {
                    putNumber(changes);
                } else {
                    out.put(NUMBER);
                }
                first = false;
                out.put("-1) DIV " + GROUP);
                putValues(column, changes);
                out.put(" END");
            }
        }
        for (Literals column : written) {
            if (column.column().is(Trait.SELF_UPDATING)
                    && changes.stream().noneMatch(change -> table.assigns(change, column.index()))) {
                (first ? out : out.put(',')).put(column.name()).put('=').put(column.name());
                first = false;
            }
        }
    }

    private void putValues(Literals column, List<? extends RowChange> changes) throws SQLException {
        int index = column.index();
        for (int from = 0; from < changes.size(); from += GROUP) {
            out.put(" WHEN " + from / GROUP + " THEN CASE " + NUMBER);
            for (int place = from; place < Math.min(from + GROUP, changes.size()); place++) {
                RowChange change = changes.get(place);
                out.put(" WHEN " + (place + 1) + " THEN ");
                column.put(table.assigns(change, index) ? change.image(index) : change.locator());
            }
            out.put(" END");
        }
    }

    /** Of equal rows a change takes the first, but a key must be on one row only, so all are counted. */
    void putCondition(List<? extends RowChange> changes) throws SQLException {
        out.put(" WHERE ");
        putSieves(changes);
        boolean anyWillDo = table.rowKey().wholeRow();
        out.put("IF(");
        putNumber(changes);
        out.put(anyWillDo ? " AND ASCII(SUBSTRING(" + FOUND + "," + NUMBER + ",1))=ASCII('0')" : "");
        out.put(",LENGTH(" + FOUND + ":=INSERT(" + FOUND + "," + NUMBER + ",1,_binary'1')),0)");
        out.put(anyWillDo ? " LIMIT " + changes.size() : "");
    }

    /** Puts conditions that each end with AND. */
    private void putSieves(List<? extends RowChange> changes) throws SQLException {
        int sieves = 0;
        for (Literals column : key) {
            if (sieves < SIEVES && canSieve(column, changes)) {
                sieves++;
                out.put(column.name()).put(" IN (");
                for (int place = 0; place < changes.size(); place++) {
                    column.put(changes.get(place).locator());
                    out.put(place < changes.size() - 1 ? "," : ") AND ");
                }
            }
        }
    }

    /** That of the row's change, from 1; or 0. */
    private void putNumber(List<? extends RowChange> changes) throws SQLException {
        out.put("(" + NUMBER + ":=COALESCE(");
        for (int from = 0; from < changes.size(); from += GROUP) {
            List<? extends RowChange> group = changes.subList(from, Math.min(from + GROUP, changes.size()));
            out.put("IF(");
            if (changes.size() > GROUP) {
                putSieves(group);
            }
            out.put("1,CASE");
            for (int place = 0; place < group.size(); place++) {
                for (int i = 0; i < key.length; i++) {
                    out.put(i == 0 ? " WHEN " : " AND ");
                    key[i].putSame(group.get(place).locator());
                }
                out.put(" THEN " + (from + place + 1));
            }
            out.put(" END,NULL),");
        }
        out.put("0))");
    }

    private static boolean canSieve(Literals column, List<? extends RowChange> changes) {
        return switch (column.column().type().kind()) {
            case INTEGER, DECIMAL, DATE, TIMESTAMP, INSTANT, TEXT, BINARY, UUID ->
                changes.stream()
                        .mapToInt(change -> change.locator().length(column.index()))
                        .allMatch(length -> length >= 0 && length <= LONGEST_SIEVED);
            default -> false;
        };
    }
}
