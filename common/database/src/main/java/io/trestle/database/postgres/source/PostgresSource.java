package io.trestle.database.postgres.source;

import io.trestle.database.SourceAdmin;
import io.trestle.database.Sql;
import io.trestle.database.postgres.Lsn;
import io.trestle.database.postgres.PostgresDatabase;
import io.trestle.model.Abend;
import io.trestle.params.TablePattern;
import io.trestle.params.TableSelection;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Sets a PostgreSQL database up as a source. */
public final class PostgresSource implements SourceAdmin {
    private final PostgresDatabase database;
    private final Consumer<String> say;
    private final Connection connection;
    private final Slots slots;
    private final Trandata trandata;

    public PostgresSource(PostgresDatabase database, Consumer<String> say) {
        this.database = database;
        this.say = say;
        connection = database.connect();
        slots = new Slots(connection);
        trandata = new Trandata(connection, say);
        // The event triggers have no work in our own DDL.
        run("connect", () -> Sql.run(connection, """
                SET lock_timeout = '2s'; SET trestle.busy = on; SET synchronous_commit = local;
                SET client_min_messages = warning"""));
    }

    @Override
    public void addTrandata(TablePattern tables, boolean allColumns) {
        run("add TRANDATA for " + tables, () -> trandata.add(tables, allColumns));
    }

    @Override
    public void infoTrandata(TablePattern tables) {
        run("read TRANDATA", () -> trandata.info(tables));
    }

    @Override
    public void deleteTrandata(TablePattern tables) {
        run("delete TRANDATA for " + tables, () -> trandata.delete(tables));
    }

    @Override
    public void register(String group, String homeId) {
        run("register " + group, () -> {
            if (!ensureSlot(group, homeId)) {
                say.accept("Extract " + group + " is already registered, with slot " + Slots.name(group, homeId) + ".");
            }
        });
    }

    @Override
    public boolean unregister(String group, String homeId) {
        String slot = Slots.name(group, homeId);
        return database.attempt("unregister " + group, () -> {
            if (slots.find(slot).isEmpty()) {
                return false;
            }
            slots.drop(slot);
            say.accept("Extract " + group + " unregistered from database " + database + "; slot " + slot + " dropped.");
            return true;
        });
    }

    @Override
    public Map<String, String> beginNow(String group, String homeId) {
        return database.attempt("register " + group, () -> {
            ensureSlot(group, homeId);
            // Committing flushes the log, so no later commit can take a position before this one, even after a crash.
            long now = Lsn.parse(Sql.string(connection, "SELECT pg_logical_emit_message(true, 'trestle.begin', '')"));
            ServerIdentity server = ServerIdentity.ofSource(connection);
            String slot = Slots.name(group, homeId);
            return new LogState(server.system(), server.database(), server.timeline(), slot, now, now, Map.of())
                    .toMap();
        });
    }

    @Override
    public boolean isServerOf(Map<String, String> logState) {
        return database.attempt(
                "identify the server",
                () -> Sql.string(connection, "SELECT system_identifier FROM pg_control_system()")
                        .equals(logState.get(LogState.SYSTEM)));
    }

    @Override
    public List<String> registrations() {
        return database.attempt("list the slots", slots::describeAll);
    }

    @Override
    public void check(TableSelection tables) {
        run("check the tables", () -> {
            ServerIdentity.ofSource(connection);
            List<String> problems = new ArrayList<>(
                    SourceCatalog.problemsAtStart(tables, new SourceCatalog(connection).tables(tables::selects)));
            try {
                Sql.discard(database.connectForReplication());
            } catch (Abend refused) {
                problems.add(refused.getMessage());
            }
            SourceCatalog.refuse("PG-010", problems, "");
        });
    }

    @Override
    public void close() {
        Sql.discard(connection);
    }

    /** Returns whether it made the slot. */
    private boolean ensureSlot(String group, String homeId) throws SQLException {
        ServerIdentity.ofSource(connection);
        // The log is decoded with the catalog of its own time, so the publication must be older than the slot.
        Publication publication = new Publication(connection);
        if (!publication.exists()) {
            publication.install();
        }
        String name = Slots.name(group, homeId);
        Optional<Slots.Slot> existing = slots.find(name);
        if (existing.isPresent()) {
            if (!existing.get().here()) {
                throw new Abend(
                        "PG-008",
                        "Extract " + group + " is registered with database "
                                + existing.get().database() + " of this server.",
                        "log in to that database, or run UNREGISTER EXTRACT " + group + " first.");
            }
            if (!existing.get().lost()) {
                return false;
            }
            slots.drop(name);
        }
        slots.create(name);
        say.accept("Extract " + group + " registered with database " + database + ", with slot " + name + ".");
        if (Sql.string(connection, "SHOW max_slot_wal_keep_size").equals("-1")) {
            say.accept("WARNING: while this Extract is stopped, nothing limits the log that the server keeps for it."
                    + " To cap that, set max_slot_wal_keep_size.");
        }
        return true;
    }

    private interface Command {
        void run() throws SQLException;
    }

    private void run(String doing, Command command) {
        database.attempt(doing, () -> {
            command.run();
            return true;
        });
    }
}
