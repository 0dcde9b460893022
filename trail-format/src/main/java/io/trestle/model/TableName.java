package io.trestle.model;

/** A table's name, spelled exactly as its database stores it. The catalog is empty where names have two parts. */
public record TableName(String catalog, String schema, String table) {
    public TableName(String schema, String table) {
        this("", schema, table);
    }

    /** For messages only: nothing is quoted. */
    @Override
    public String toString() {
        return (catalog.isEmpty() ? "" : catalog + ".") + schema + "." + table;
    }
}
