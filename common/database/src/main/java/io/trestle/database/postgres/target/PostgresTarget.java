package io.trestle.database.postgres.target;

import io.trestle.database.Database;
import io.trestle.database.Sql;
import io.trestle.database.cascade.Cascading;
import io.trestle.database.cascade.Dependant;
import io.trestle.database.conflict.Locking;
import io.trestle.database.ddl.DdlSession;
import io.trestle.database.ddl.TransactionalDdl;
import io.trestle.database.postgres.SqlStates;
import io.trestle.database.target.CheckpointRow;
import io.trestle.database.target.CheckpointRules;
import io.trestle.database.target.Rejected;
import io.trestle.database.target.Rejections;
import io.trestle.database.target.RowChange;
import io.trestle.database.target.Step;
import io.trestle.database.target.Target;
import io.trestle.database.target.TargetAdmin;
import io.trestle.database.target.TargetTable;
import io.trestle.model.Column;
import io.trestle.model.Operation;
import io.trestle.model.Provenance;
import io.trestle.model.TableDefinition;
import io.trestle.model.TableName;
import io.trestle.params.TargetName;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/** Applies to PostgreSQL over one connection in auto-commit mode, which stays its caller's to close. */
public final class PostgresTarget implements Target {
    /** A table may have thousands of partitions, too many to look at in every transaction. */
    private static final Duration PARTITION_CHECK = Duration.ofSeconds(1);

    private record Binding(TableName target, String engine, List<Column> columns) {}

    private record Expectation(BoundTable table, List<BoundColumn> columns) {}

    private final Connection connection;
    private final Refusals refusals;
    private final Consumer<String> report;
    private final Catalog catalog;
    private final Pipeline pipeline;
    private final DeferredKeys deferred;
    private final Copy copy;
    private final String encoding;
    private final boolean suppressTriggers;
    private final Map<Binding, BoundTable> bound = new HashMap<>();
    private final Map<Expectation, ExpectingTable> expecting = new HashMap<>();
    private final Map<TargetTable, TableWriter> writers = new HashMap<>();
    private final Map<TableName, Long> partitionsCheckedAt = new HashMap<>();
    private final Set<BoundTable> touched = new LinkedHashSet<>();
    private @Nullable CheckpointTable checkpoints;
    private @Nullable Runnable backToSavepoint;
    private boolean open;
    private boolean triggerPath;
    private boolean triggersDeferred;

    public PostgresTarget(Database database, Connection connection, boolean suppressTriggers, Consumer<String> report) {
        this.connection = connection;
        refusals = new Refusals(database);
        this.report = report;
        this.suppressTriggers = suppressTriggers;
        catalog = new Catalog(connection);
        pipeline = new Pipeline(connection);
        deferred = new DeferredKeys(pipeline);
        try {
            Session.prepare(connection, suppressTriggers);
            PGConnection driver = connection.unwrap(PGConnection.class);
            copy = new Copy(driver.getCopyAPI());
            encoding = String.valueOf(driver.getParameterStatus("server_encoding"));
        } catch (SQLException e) {
            throw database.failure("set up the session", e);
        }
    }

    @Override
    public Helpers helpers() {
        return (other, usersSettings) -> {
            PostgresTarget helper = new PostgresTarget(refusals.database(), other, suppressTriggers, report);
            usersSettings.run();
            Sql.run(other, "SET lock_timeout = '1s'");
            helper.checkpoints = Objects.requireNonNull(checkpoints).on(other);
            return helper;
        };
    }

    @Override
    public boolean helpersAreFree() {
        return true;
    }

    @Override
    public TargetAdmin admin() {
        return new PostgresAdmin(refusals.database(), connection);
    }

    @Override
    public CheckpointRow claim(TargetName checkpointTable, CheckpointRow fresh, CheckpointRow.Choice choice) {
        try {
            begin(Provenance.NONE);
            pipeline.send();
            CheckpointTable table = CheckpointTable.find(connection, checkpointTable);
            if (table == null) {
                throw CheckpointRules.dropped();
            }
            table.upgrade();
            checkpoints = table;
            Step.Advance claim = table.claim(fresh, choice);
            commit(List.of(claim));
            return claim.to();
        } catch (SQLException e) {
            throw CheckpointRules.unusable(checkpointTable, refusals.of(e));
        } catch (Rejected e) {
            throw CheckpointRules.unusable(checkpointTable, e);
        }
    }

    @Override
    public TargetTable bind(TableDefinition source, TargetName target) {
        try {
            leaveTriggerPath();
            Binding binding = new Binding(catalog.require(target), source.engine(), source.columns());
            BoundTable table = bound.get(binding);
            if (table == null) {
                table = new BoundTable(source, catalog.describe(binding.target()), encoding);
                bound.put(binding, table);
                reportOn(table);
            }
            return table;
        } catch (SQLException e) {
            throw Rejections.unusable(target, refusals.of(e));
        }
    }

    @Override
    public @Nullable TargetTable expecting(TargetTable target, int[] columns) {
        ExpectingTable fresh = target instanceof BoundTable table ? ExpectingTable.of(table, columns) : null;
        if (fresh == null) {
            return null;
        }
        return expecting.computeIfAbsent(new Expectation(fresh.table(), fresh.expected()), unseen -> {
            writers.put(fresh, new TableWriter(fresh.table(), fresh.expected(), pipeline, copy, deferred));
            return fresh;
        });
    }

    @Override
    public @Nullable Dependant dependant(TargetName target) {
        try {
            leaveTriggerPath();
            TableName name = catalog.find(target);
            return name == null ? null : catalog.describe(name).asDependant(encoding);
        } catch (SQLException e) {
            throw Rejections.unusable(target, refusals.of(e));
        }
    }

    private void leaveTriggerPath() throws SQLException {
        if (triggerPath) {
            Sql.run(connection, "SET LOCAL " + Session.CATALOG_PATH);
            triggerPath = false;
        }
    }

    private void enterTriggerPath() {
        if (!triggerPath) {
            pipeline.add("SET LOCAL " + Session.TRIGGER_PATH);
            triggerPath = true;
        }
    }

    private void reportOn(BoundTable table) {
        String name = "target table " + table.name();
        boolean checkedLater = !table.deferrable().isEmpty();
        table.rowKey().report(table.name(), table.relation().firing(), checkedLater, report);
        if (table.relation().unlogged()) {
            report.accept(name + " is UNLOGGED: a crash of the target empties it, and Replicat will not refill it.");
        }
    }

    @Override
    public void apply(List<Step> steps) {
        run(() -> {
            add(steps);
            pipeline.send();
        });
    }

    @Override
    public void applyImpatiently(List<Step> steps) {
        try {
            pipeline.add("SET LOCAL " + Session.BRIEF_LOCK_TIMEOUT);
            add(steps);
            pipeline.add("SET LOCAL " + Session.LOCK_TIMEOUT);
            pipeline.send();
        } catch (SQLException e) {
            throw SqlStates.LOCK_NOT_AVAILABLE.equals(e.getSQLState())
                    ? Rejected.passing("another session holds a lock", e)
                    : refusals.of(e);
        }
    }

    @Override
    public void apply(TargetTable table, Operation operation, RowChange change) {
        if (table instanceof Cascading) {
            apply(List.of(new Step.Write(table, operation, List.of(change))));
        } else {
            run(() -> writer(table).writeOne(operation, change));
        }
    }

    @Override
    public void commit(List<Step> steps) {
        run(() -> {
            add(steps);
            checkTouched();
            // Never sent along with the rest: each count is seen first, and a process that dies commits nothing.
            Sql.run(connection, "COMMIT");
            ended();
        });
    }

    /** The writes hold locks that keep ALTER TABLE out, so what is found now stays true until the commit. */
    private void checkTouched() throws SQLException {
        List<Relation> tables = touched.stream().map(BoundTable::relation).toList();
        requireUnaltered(Catalog.TABLES_FINGERPRINT, tables, Relation.Fingerprint::table);
        requireUnaltered(Catalog.PARTITIONS_FINGERPRINT, partitionsDue(tables), Relation.Fingerprint::partitions);
        pipeline.send();
    }

    @Override
    public DdlSession ddl() {
        return new TransactionalDdl("postgresql", this, connection, catalog::locate, this::release, refusals::of);
    }

    /** A table that has checks waiting can't be altered. */
    private void release() {
        run(() -> {
            settle();
            checkTouched();
            leaveTriggerPath();
        });
        touched.clear();
    }

    @Override
    public void savepoint() {
        if (backToSavepoint != null) {
            pipeline.add("RELEASE trestle");
        }
        pipeline.add("SAVEPOINT trestle");
        // Sent now, since work that is refused before it is sent would leave an undo with nothing to go back to.
        run(pipeline::send);
        boolean hadTriggerPath = triggerPath;
        boolean hadDeferred = triggersDeferred;
        Runnable unchecked = deferred.save();
        backToSavepoint = () -> {
            triggerPath = hadTriggerPath;
            triggersDeferred = hadDeferred;
            unchecked.run();
        };
    }

    @Override
    public void undo() {
        pipeline.clear();
        Objects.requireNonNull(backToSavepoint).run();
        run(() -> Sql.run(connection, "ROLLBACK TO trestle"));
    }

    @Override
    public void rollback() {
        pipeline.clear();
        ended();
        run(() -> Sql.run(connection, "ROLLBACK"));
    }

    @Override
    public void forgetTables() {
        bound.clear();
        expecting.clear();
        writers.clear();
    }

    @Override
    public Locking locking() {
        return Locking.on(connection, refusals::of, (table, keys) -> RowLocks.lock(connection, touch(table), keys));
    }

    @Override
    public void ping() {
        run(() -> Sql.run(connection, "SELECT"));
    }

    private void begin(Provenance mark) {
        if (!open) {
            open = true;
            pipeline.add("BEGIN");
            pipeline.add(CheckpointTable.MARK, List.of(mark.toString()), Pipeline.Outcome.IGNORED);
        }
    }

    private void ended() {
        open = false;
        backToSavepoint = null;
        triggerPath = false;
        triggersDeferred = false;
        touched.clear();
        deferred.clear();
    }

    /** Leaves nothing on its way, so that the caller may roll back. If that has failed too, it failed first. */
    private void add(List<Step> steps) throws SQLException {
        try {
            addEach(steps);
        } finally {
            pipeline.await();
        }
    }

    private void addEach(List<Step> steps) throws SQLException {
        for (Step step : steps) {
            if (step instanceof Step.Write write && write.table() instanceof Cascading cascading) {
                enterTriggerPath();
                pipeline.send();
                cascading.write(connection, write.operation(), write.changes());
            } else if (step instanceof Step.Write write) {
                writer(write.table()).write(write.operation(), write.changes());
            } else if (step instanceof Step.Advance advance) {
                begin(advance.mark());
                Objects.requireNonNull(checkpoints).advance(advance, pipeline);
            } else if (step instanceof Step.Open opening) {
                begin(opening.mark());
            } else if (step instanceof Step.Note note) {
                Objects.requireNonNull(checkpoints).note(note, pipeline);
            } else if (step instanceof Step.Validate validate) {
                writer(validate.table()).validate(validate.versions());
            } else if (step instanceof Step.Truncate truncate) {
                pipeline.add(truncate.tables().stream()
                        .map(table -> touch(table).relation().only())
                        .collect(Collectors.joining(", ", "TRUNCATE ", " CONTINUE IDENTITY RESTRICT")));
                pipeline.sendIfFull(0);
            } else {
                settle();
            }
        }
    }

    private void settle() throws SQLException {
        deferred.check();
        if (triggersDeferred) {
            pipeline.add("SET CONSTRAINTS ALL IMMEDIATE");
            triggersDeferred = false;
        }
    }

    private TableWriter writer(TargetTable table) {
        // The source's transaction may have deferred any constraint that can be, and the trail does not say.
        if (touch(table).relation().defersTriggers() && !triggersDeferred) {
            pipeline.add("SET CONSTRAINTS ALL DEFERRED");
            triggersDeferred = true;
        }
        return writers.computeIfAbsent(
                table, unseen -> new TableWriter((BoundTable) table, List.of(), pipeline, copy, deferred));
    }

    private BoundTable touch(TargetTable target) {
        if (!open) {
            throw new IllegalStateException("a transaction must open with its checkpoint");
        }
        BoundTable table = target instanceof ExpectingTable view ? view.table() : (BoundTable) target;
        touched.add(table);
        if (table.fires()) {
            enterTriggerPath();
        }
        return table;
    }

    private List<Relation> partitionsDue(List<Relation> tables) {
        long now = System.nanoTime();
        List<Relation> due = tables.stream()
                .filter(Relation::partitioned)
                .filter(table -> !partitionsCheckedAt.containsKey(table.name())
                        || now - partitionsCheckedAt.get(table.name()) >= PARTITION_CHECK.toNanos())
                .toList();
        due.forEach(table -> partitionsCheckedAt.put(table.name(), now));
        return due;
    }

    private void requireUnaltered(String sql, List<Relation> tables, ToLongFunction<Relation.Fingerprint> part) {
        if (tables.isEmpty()) {
            return;
        }
        String[] names =
                tables.stream().map(table -> SqlText.name(table.name())).toArray(String[]::new);
        long expected =
                tables.stream().map(Relation::fingerprint).mapToLong(part).sum();
        pipeline.add(sql, List.of((Object) names), (count, sums) -> {
            if (Long.parseLong(sums.get(0)) != expected) {
                throw Rejections.altered();
            }
        });
    }

    private interface Work {
        void run() throws SQLException;
    }

    private void run(Work work) {
        try {
            work.run();
        } catch (SQLException e) {
            throw refusals.of(e);
        }
    }
}
