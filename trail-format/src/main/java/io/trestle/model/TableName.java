package io.trestle.model;

import org.jspecify.annotations.Nullable;

/** A table's name, spelled exactly as its database stores it. The catalog is empty where names have two parts. */
public record TableName(String catalog, String schema, String table) {
    public TableName(String schema, String table) {
        this("", schema, table);
    }

    // Written out because every change looks its table up, and the generated methods are slow until fully compiled.
    @Override
    public int hashCode() {
        return 31 * schema.hashCode() + table.hashCode();
    }

    @Override
    public boolean equals(@Nullable Object object) {
        return object instanceof TableName other
                && table.equals(other.table)
                && schema.equals(other.schema)
                && catalog.equals(other.catalog);
    }

    /** For messages only: nothing is quoted. */
    @Override
    public String toString() {
        return (catalog.isEmpty() ? "" : catalog + ".") + schema + "." + table;
    }
}
