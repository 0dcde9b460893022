package io.trestle.params;

import io.trestle.model.TableName;
import java.util.List;

/**
 * The tables that match an include and no exclude.
 *
 * @param spareNamedTables EXCLUDEWILDCARDOBJECTSONLY: a wildcard exclude does not beat an include without wildcards
 */
public record TableSelection(List<TablePattern> includes, List<TablePattern> excludes, boolean spareNamedTables) {
    public TableSelection {
        includes = List.copyOf(includes);
        excludes = List.copyOf(excludes);
    }

    public boolean selects(TableName table) {
        for (TablePattern include : includes) {
            if (selectsThrough(include, table)) {
                return true;
            }
        }
        return false;
    }

    /** Whether this one include matches the table and survives the excludes. */
    public boolean selectsThrough(TablePattern include, TableName table) {
        if (!include.matches(table)) {
            return false;
        }
        boolean spared = spareNamedTables && !include.isWild();
        for (TablePattern exclude : excludes) {
            if (exclude.matches(table) && !(spared && exclude.isWild())) {
                return false;
            }
        }
        return true;
    }
}
