package io.trestle.database.postgres.target;

import io.trestle.database.postgres.target.Relation.Index;
import io.trestle.database.postgres.target.Relation.Part;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The columns by which an update or a delete finds its row: the source's key; for a source without one, a key of the
 * target's; else the whole row.
 *
 * @param index the unique index on just these columns that the target checks at once, if it has one
 * @param wholeRow whether equal rows may exist, of which any one will do
 * @param operators for each column that an index covers, that index's equality
 * @param indexed whether some index begins with one of the columns
 */
record RowKey(
        List<BoundColumn> columns,
        @Nullable Index index,
        boolean wholeRow,
        Map<String, String> operators,
        boolean indexed) {
    static RowKey of(List<BoundColumn> bound, Relation table) {
        Map<String, BoundColumn> byName = bound.stream()
                .collect(Collectors.toMap(column -> column.target().name(), column -> column));
        List<BoundColumn> sourceKey =
                bound.stream().filter(column -> column.source().key()).toList();
        List<Index> plain = table.indexes().stream().filter(Index::isPlain).toList();
        Map<String, String> operators = new HashMap<>();
        plain.forEach(index -> index.parts().forEach(part -> operators.put(columnOf(part), part.operator())));
        for (Index index : plain) {
            List<BoundColumn> columns = index.parts().stream()
                    .map(RowKey::columnOf)
                    .filter(byName::containsKey)
                    .map(byName::get)
                    .toList();
            boolean usable = sourceKey.isEmpty()
                    ? columns.stream()
                            .allMatch(column -> column.target().neverNull()
                                    && !column.target().generated())
                    : Set.copyOf(columns).equals(Set.copyOf(sourceKey));
            if (usable
                    && index.unique()
                    && !index.deferrable()
                    && columns.size() == index.parts().size()) {
                return new RowKey(columns, index, false, operators, true);
            }
        }
        List<BoundColumn> columns = sourceKey.isEmpty()
                ? bound.stream().filter(column -> !column.target().generated()).toList()
                : sourceKey;
        boolean indexed = plain.stream()
                .map(index -> byName.get(columnOf(index.parts().get(0))))
                .anyMatch(first -> first != null && columns.contains(first));
        return new RowKey(columns, null, sourceKey.isEmpty(), operators, indexed);
    }

    private static String columnOf(Part part) {
        return Objects.requireNonNull(part.column());
    }
}
