package io.trestle.replicat;

import io.trestle.database.target.TargetTable;
import io.trestle.model.Abend;
import io.trestle.model.TableDefinition;
import io.trestle.model.TableName;
import io.trestle.params.MapTarget;
import io.trestle.params.ReplicatParameters;
import io.trestle.runtime.Statistics;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Resolves the MAPs once for each table definition, when its first change comes. */
final class Routes {
    private final ReplicatParameters parameters;
    private final Applier applier;
    private final Statistics statistics;
    private final Consumer<String> report;
    private final IdentityHashMap<TableDefinition, Route[]> known = new IdentityHashMap<>();
    private final Map<TableName, TableDefinition> current = new HashMap<>();
    private final Map<TableName, TableName> firstSources = new HashMap<>();

    Routes(ReplicatParameters parameters, Applier applier, Statistics statistics, Consumer<String> report) {
        this.parameters = parameters;
        this.applier = applier;
        this.statistics = statistics;
        this.report = report;
    }

    /** Empty for a table that is not mapped. */
    Route[] of(TableDefinition source) {
        Route[] routes = known.get(source);
        return routes != null ? routes : resolve(source);
    }

    private Route[] resolve(TableDefinition source) {
        List<MapTarget> maps = parameters.targets(source.name());
        Route[] routes = new Route[maps.size()];
        for (int i = 0; i < routes.length; i++) {
            MapTarget map = maps.get(i);
            TargetTable table = applier.bind(source, map.name());
            TableName other = firstSources.putIfAbsent(table.name(), source.name());
            if (other != null && !other.equals(source.name()) && !map.shared()) {
                throw new Abend(
                        "APPLY-008",
                        other + " and " + source.name() + " would both go to " + table.name()
                                + ", only because case is ignored.",
                        "give each a target table of its exact name, or a MAP that names its target.");
            }
            routes[i] = new Route(map, table, statistics.counter("", source.name(), table.name()));
            List<String> key = Describe.keyColumns(source, table);
            report.accept("MAP at " + map.map().location() + " sends " + source.name() + " to " + table.name()
                    + ", finding rows by " + String.join(", ", key) + ".");
        }
        known.remove(current.put(source.name(), source));
        known.put(source, routes);
        return routes;
    }
}
