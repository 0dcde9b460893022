package io.trestle.replicat;

import io.trestle.database.target.TargetTable;
import io.trestle.params.MapTarget;
import io.trestle.runtime.Statistics;

/** One way that a source table's changes go. Compared by identity. */
final class Route {
    private final MapTarget map;
    private final TargetTable table;
    private final Statistics.Counter counter;

    Route(MapTarget map, TargetTable table, Statistics.Counter counter) {
        this.map = map;
        this.table = table;
        this.counter = counter;
    }

    MapTarget map() {
        return map;
    }

    TargetTable table() {
        return table;
    }

    Statistics.Counter counter() {
        return counter;
    }
}
