package io.trestle.database.postgres.target;

import io.trestle.database.cascade.Dependant;
import io.trestle.database.drivers.Bindings;
import io.trestle.database.jdbc.BatchDialect.Binding;
import io.trestle.database.target.Pairing;
import io.trestle.database.target.RowKey;
import io.trestle.database.target.TableKeys;
import io.trestle.database.values.TargetColumn;
import io.trestle.model.TableName;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the catalog says about a target table, together with its partitions.
 *
 * @param root the top of its partition tree, or the table itself
 * @param expressions the SQL of partition keys and bounds and of generated columns
 * @param firing the triggers and rules that fire for Replicat
 * @param defersTriggers whether one of them is a deferrable constraint trigger
 */
record Relation(
        TableName name,
        long root,
        boolean partitioned,
        boolean unlogged,
        List<Attribute> attributes,
        List<Index> indexes,
        List<Check> checks,
        List<String> expressions,
        List<String> firing,
        boolean defersTriggers,
        List<TableKeys.Link> links,
        Fingerprint fingerprint) {
    /**
     * A column. Types are given as SQL.
     *
     * @param declared its type, with any length or precision
     * @param unsized the same without them
     * @param base the unsized type under any domains
     * @param builtin the catalog's name for that if it is one of PostgreSQL's own, else empty
     * @param category {@code pg_type.typcategory} of the base type
     * @param collate a COLLATE clause, or empty
     * @param notNull whether it refuses NULL, if only in some partition
     * @param neverNull whether no row can hold NULL in it
     * @param numbered whether its default may tell in which order rows came, as a sequence or a clock does
     */
    record Attribute(
            String name,
            String declared,
            String unsized,
            String base,
            String builtin,
            char category,
            int typmod,
            boolean domain,
            String collate,
            boolean deterministic,
            boolean notNull,
            boolean neverNull,
            boolean generated,
            boolean alwaysIdentity,
            boolean numbered)
            implements Pairing.Counterpart {}

    /**
     * One key of an index.
     *
     * @param column null for an expression, or where the index compares otherwise than the column does by itself
     * @param sql the key as an expression, with its collation
     * @param operator the operator under which two keys conflict, or are equal
     */
    record Part(@Nullable String column, String sql, String operator) {}

    /**
     * @param table the table that it is on, as SQL for a FROM clause
     * @param own whether that is this table and not a partition
     * @param exclusive whether it enforces a unique or exclusion constraint
     * @param unique whether that is a plain unique one
     * @param predicate empty unless it is partial
     */
    record Index(
            String name,
            String table,
            boolean own,
            boolean btree,
            boolean valid,
            boolean exclusive,
            boolean unique,
            boolean deferrable,
            boolean nullsEqual,
            List<Part> parts,
            String predicate,
            String definition)
            implements RowKey.Lookup {
        @Override
        public List<String> columns() {
            return parts.stream().map(Part::column).toList();
        }

        @Override
        public boolean identifies() {
            return unique && !deferrable;
        }

        /** Whether it finds any row by plain equality of columns. */
        boolean isPlain() {
            return own
                    && btree
                    && valid
                    && predicate.isEmpty()
                    && parts.stream().allMatch(part -> part.column() != null);
        }
    }

    /** @param portable whether it holds for the whole table and needs nothing but the values of its columns */
    record Check(String sql, List<String> columns, boolean portable) {}

    /** Sums over catalog rows, which differ once the table, or one of its partitions, has been altered. */
    record Fingerprint(long table, long partitions) {}

    /** @param encoding the database's */
    Dependant asDependant(String encoding) {
        List<Dependant.Field> fields = new ArrayList<>();
        for (Attribute column : attributes) {
            Binding plain = column.builtin().equals("bytea") ? Bindings.BYTES : Bindings.STRING;
            fields.add(new Dependant.Field(
                    SqlText.name(column.name()),
                    new TargetColumn("postgresql", column.name(), TargetTypes.of(column, encoding)),
                    () -> plain.as("CAST(? AS " + column.base() + ")"),
                    false,
                    column.deterministic()));
        }
        return new Dependant(name, only(), root, fields, !firing.isEmpty());
    }

    /** For a FROM clause: leaves out inheritance children. */
    String only() {
        return (partitioned ? "" : "ONLY ") + SqlText.name(name);
    }
}
