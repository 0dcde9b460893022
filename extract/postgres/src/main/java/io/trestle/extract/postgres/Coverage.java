package io.trestle.extract.postgres;

import io.trestle.database.postgres.Lsn;
import io.trestle.database.postgres.source.LogState;
import io.trestle.database.postgres.source.SourceCatalog;
import io.trestle.database.postgres.source.SourceTable;
import io.trestle.model.Abend;
import io.trestle.params.TablePattern;
import io.trestle.params.TableSelection;
import io.trestle.runtime.Logs;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Checks that the publication has carried every change that an Extract owes. The stream can't say so: a table that is
 * not published is merely silent.
 */
final class Coverage {
    private static final String INCLUDE = "+";
    private static final String EXCLUDE = "-";
    private static final String SPARE_NAMED = "!";
    private static final String SEPARATOR = "\0";

    private final SourceCatalog catalog;
    private final String group;
    private final TableSelection selection;
    private final LogState state;

    /**
     * Checks the tables as Extract starts.
     *
     * @param acceptedGaps from ALTER EXTRACT ... ACCEPTGAP; they cover the log up to {@code now}
     */
    Coverage(
            SourceCatalog catalog,
            String group,
            TableSelection selection,
            LogState saved,
            List<TablePattern> acceptedGaps,
            long now)
            throws SQLException {
        this.catalog = catalog;
        this.group = group;
        this.selection = selection;
        List<SourceTable> tables = catalog.tables(selection::selects);
        SourceCatalog.refuse(
                "PG-010",
                SourceCatalog.problemsAtStart(selection, tables),
                "mend that, then START EXTRACT " + group + ".");
        TableSelection before = saved.selection().isEmpty() ? selection : decode(saved.selection());
        Map<Long, Long> accepted = new HashMap<>();
        for (SourceTable table : tables) {
            long owed = saved.owedFrom(table.relid());
            if (!before.selects(table.name())) {
                owed = Math.max(owed, Math.max(table.since(), saved.position()));
                Logs.events()
                        .info("{} is newly selected; the rows that it already has are not captured.", table.name());
            }
            if (acceptedGaps.stream().anyMatch(pattern -> pattern.matches(table.name()))) {
                owed = Math.max(table.since(), now);
                Logs.events()
                        .info("ACCEPTGAP: changes to {} before {} may be missing.", table.name(), Lsn.format(owed));
            }
            if (owed > saved.began()) {
                accepted.put(table.relid(), owed);
            }
        }
        state = saved.selecting(encode(selection), accepted);
        refuseGaps(tables);
        for (TablePattern pattern : selection.includes()) {
            if (pattern.isWild() && tables.stream().noneMatch(table -> pattern.matches(table.name()))) {
                Logs.events().warn("no table matches TABLE {} yet.", pattern);
            }
        }
    }

    /** The checkpoint's state, with this run's selection and what was accepted at its start. */
    LogState state() {
        return state;
    }

    void verify() throws SQLException {
        List<SourceTable> tables = catalog.tables(selection::selects);
        SourceCatalog.refuse("PG-010", SourceCatalog.problems(tables), "mend that, then START EXTRACT " + group + ".");
        refuseGaps(tables);
    }

    /** The selected table with this OID, if a change to it at this position is owed. */
    Optional<SourceTable> owing(long relid, long lsn) throws SQLException {
        return catalog.tables(selection::selects).stream()
                .filter(table -> table.relid() == relid && lsn >= state.owedFrom(relid))
                .findFirst();
    }

    Abend partitionTruncated(SourceTable table, String partition, long commit) {
        return new Abend(
                "PG-012",
                "partition " + partition + " of " + table.spelled() + " was truncated at " + Lsn.format(commit)
                        + ", which PostgreSQL does not publish.",
                "once the target has applied all that is in the trail, remove the same rows there. Then run ALTER"
                        + " EXTRACT " + group + ", ACCEPTGAP " + table.spelled() + " and start it.");
    }

    private void refuseGaps(List<SourceTable> tables) {
        List<SourceTable> late = tables.stream()
                .filter(table -> !table.fromFirstRow() && table.since() > state.owedFrom(table.relid()))
                .toList();
        SourceCatalog.refuse(
                "PG-011",
                late.stream()
                        .map(table -> "there is a gap in " + table.spelled() + ": it has been published only since "
                                + Lsn.format(table.since()) + ", and changes before that are not in the log.")
                        .toList(),
                "leave it out with TABLEEXCLUDE; or, with writes to it paused, copy it to the target, and run ALTER"
                        + " EXTRACT " + group + ", ACCEPTGAP "
                        + (late.size() == 1 ? late.get(0).spelled() : "<tables>")
                        + ". If the target is yet to be loaded, ALTER EXTRACT " + group + ", BEGIN NOW.");
    }

    private static String encode(TableSelection selection) {
        return Stream.of(
                        selection.includes().stream().map(pattern -> INCLUDE + pattern),
                        selection.excludes().stream().map(pattern -> EXCLUDE + pattern),
                        selection.spareNamedTables() ? Stream.of(SPARE_NAMED) : Stream.<String>empty())
                .flatMap(part -> part)
                .collect(Collectors.joining(SEPARATOR));
    }

    private static TableSelection decode(String text) {
        List<String> parts = List.of(text.split(SEPARATOR));
        return new TableSelection(patterns(parts, INCLUDE), patterns(parts, EXCLUDE), parts.contains(SPARE_NAMED));
    }

    private static List<TablePattern> patterns(List<String> parts, String sign) {
        return parts.stream()
                .filter(part -> part.startsWith(sign))
                .map(part -> TablePattern.parse(part.substring(1)))
                .toList();
    }
}
