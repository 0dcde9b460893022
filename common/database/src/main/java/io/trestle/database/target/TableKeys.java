package io.trestle.database.target;

import io.trestle.model.DataKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The values by which the target relates the rows of a table to each other, and to those of other tables.
 *
 * @param row what finds a row
 * @param others its further unique keys, and the foreign keys that the target enforces on Replicat
 * @param triggers whether triggers or rules fire, which may read and write anything
 * @param locksParents whether writing a child keeps its parent from being updated at all
 */
public record TableKeys(List<Part> row, List<Key> others, boolean triggers, boolean locksParents) {
    /** What can be told from two of the source's values about whether the target takes them for equal. */
    public enum Likeness {
        /** Only if their bytes are equal. */
        EXACT,
        /** Numbers or text, which may differ in case, accents, padding, punctuation or scale. */
        LOOSE,
        UNKNOWN
    }

    public enum Role {
        UNIQUE,
        /** A foreign key refers to these columns. */
        PARENT,
        CHILD
    }

    /** @param index its place in the source's rows; -1 for what the target computes or supplies itself */
    public record Part(int index, String name, Likeness likeness) {
        static final Part UNSEEN = new Part(-1, "", Likeness.UNKNOWN);
    }

    /** @param name the same at both ends of a foreign key, and for all partitions of a table */
    public record Key(String name, Role role, List<Part> parts, boolean nullsEqual) {}

    /** One end of a foreign key. */
    public record Link(String name, Role role, List<String> columns) {}

    /** Whether what is written may depend on the session, as a trigger's work or a sequence's cached numbers do. */
    public boolean mindsSession() {
        return triggers || others.stream().anyMatch(key -> key.parts().equals(List.of(Part.UNSEEN)));
    }

    /** Gathers them for a table whose columns have been paired. */
    public static final class Builder<P extends Pairing> {
        private final long storage;
        private final Map<String, P> written = new HashMap<>();
        private final Predicate<P> exact;
        private final Predicate<P> text;
        private final List<Key> keys = new ArrayList<>();

        /** @param text whether the target's column holds plain text */
        public Builder(long storage, List<P> written, Predicate<P> exact, Predicate<P> text) {
            this.storage = storage;
            written.forEach(column -> this.written.put(column.target().name(), column));
            this.exact = exact;
            this.text = text;
        }

        /** @param columns with a null for whatever else it depends on, such as an expression or a predicate */
        public void unique(List<? extends @Nullable String> columns, boolean nullsEqual) {
            List<Part> parts = new ArrayList<>();
            for (String name : columns) {
                P column = written.get(name);
                parts.add(column == null ? Part.UNSEEN : part(column, exact.test(column)));
            }
            keys.add(new Key(storage + " " + columns, Role.UNIQUE, parts, nullsEqual));
        }

        /** Any two rows may have to do with each other. */
        public void entangled() {
            unique(Collections.<@Nullable String>singletonList(null), true);
        }

        /** Values are compared loosely, since the other end may come from a column of another type. */
        public void link(Link link) {
            List<Part> parts = link.columns().stream()
                    .map(name -> written.containsKey(name) ? part(written.get(name), false) : Part.UNSEEN)
                    .toList();
            keys.add(new Key(link.name(), link.role(), parts, false));
        }

        /** @param firing as the report names them */
        public TableKeys build(RowKey<P> rowKey, List<String> firing, boolean locksParents) {
            return new TableKeys(
                    rowKey.columns().stream()
                            .map(column -> part(column, exact.test(column)))
                            .toList(),
                    keys.stream().distinct().toList(),
                    firing.stream().anyMatch(what -> !what.startsWith("constraint ")),
                    locksParents);
        }

        private Part part(P column, boolean isExact) {
            DataKind kind = column.source().kind();
            boolean loose = kind == DataKind.INTEGER
                    || kind == DataKind.DECIMAL
                    || kind == DataKind.UUID
                    || (kind == DataKind.TEXT && text.test(column));
            return new Part(
                    column.index(),
                    column.target().name(),
                    isExact ? Likeness.EXACT : loose ? Likeness.LOOSE : Likeness.UNKNOWN);
        }
    }
}
