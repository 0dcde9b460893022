package io.trestle.extract.postgres;

import io.trestle.database.Sql;
import io.trestle.database.postgres.Lsn;
import io.trestle.database.postgres.PostgresDatabase;
import io.trestle.database.postgres.PostgresTypes;
import io.trestle.database.postgres.source.LogState;
import io.trestle.database.postgres.source.ServerIdentity;
import io.trestle.database.postgres.source.Slots;
import io.trestle.database.postgres.source.SourceCatalog;
import io.trestle.database.postgres.source.SourceSettings;
import io.trestle.extract.capture.Capture;
import io.trestle.extract.capture.LogPosition;
import io.trestle.extract.capture.TransactionSink;
import io.trestle.model.Abend;
import io.trestle.model.Column;
import io.trestle.model.Unavailable;
import io.trestle.params.TablePattern;
import io.trestle.params.TableSelection;
import io.trestle.runtime.Threads;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.util.PSQLWarning;

/** Reads a slot over one connection, and checks the catalog over another. */
public final class PostgresCapture implements Capture {
    private static final int SILENCE_MILLIS = 60_000;
    private static final long LONGEST_STATUS_MILLIS = 5_000;

    /** Checking the tables takes at most this share of the time, however many they are. */
    private static final int VERIFY_SHARE = 100;

    /** The publication or the slot is missing or invalid, or a log file is gone. */
    private static final Set<String> GAPS = Set.of("42704", "55000", "58P01");

    /** A standby has cancelled a query, or the stream, that stood in the way of its replay. */
    private static final Set<String> RECOVERY_CONFLICTS = Set.of("40001", "40P01");

    private final List<Connection> connections = new CopyOnWriteArrayList<>();
    private final PostgresDatabase database;
    private final String group;
    private final Connection connection;
    private final Connection replication;
    private final Continuity continuity;
    private final @Nullable StandbyWatch watch;
    private final LogState saved;
    private final ServerIdentity server;
    private final Coverage coverage;
    private final boolean ddl;

    private volatile @Nullable ReplicationStream stream;
    private volatile @Nullable OwnSlot behind;
    private volatile long from;
    private volatile long acknowledged;
    private volatile boolean closed;
    private long nextVerify = System.nanoTime();

    /**
     * @param mining the standby whose log is read in place of the source's
     * @param logState from the checkpoint
     * @param acceptedGaps from ALTER EXTRACT ... ACCEPTGAP
     * @param ddl whether schema changes are captured
     */
    public PostgresCapture(
            PostgresDatabase source,
            Optional<PostgresDatabase> mining,
            String group,
            TableSelection selection,
            Map<String, String> logState,
            List<TablePattern> acceptedGaps,
            boolean ddl) {
        this.ddl = ddl;
        this.group = group;
        database = mining.orElse(source);
        boolean opened = false;
        try {
            connection = opened(database.connect());
            Sql.run(connection, "SET jit = off");
            replication = opened(database.connectForReplication());
            server = ServerIdentity.of(replication);
            requireOneServer(replication);
            continuity = new Continuity(group, LogState.parse(logState), database, server, mining.isPresent());
            SourceSettings.requireLogical(connection);
            SourceSettings.refuseToBeSynchronous(connection);
            if (mining.isPresent()) {
                continuity.checkFollows(source);
            }
            saved = continuity.resume(new Slots(connection));
            watch = server.standby()
                    ? new StandbyWatch(database, server, opened(database.connectForReplication()))
                    : null;
            checkAdvancing(saved.position());
            // An accepted table was copied from the source, which a standby may be behind.
            long now = (server.standby() && !acceptedGaps.isEmpty() ? ServerIdentity.of(source) : server).end();
            coverage = new Coverage(new SourceCatalog(connection), group, selection, saved, acceptedGaps, now);
            checkTriggers();
            opened = true;
        } catch (SQLException e) {
            throw failure("check the source", e);
        } finally {
            if (!opened) {
                close();
            }
        }
    }

    @Override
    public String site() {
        return server.site();
    }

    @Override
    public LogPosition checkpointed() {
        return LogPosition.of(saved.position());
    }

    @Override
    public void start(LogPosition from, LogPosition furthest) {
        continuity.checkTrails(furthest.number());
        this.from = from.number();
        try {
            if (!server.standby() && CatchUp.pays(connection, server.end() - from.number())) {
                behind = new OwnSlot(saved.slot());
            } else {
                startStream(from.number());
            }
        } catch (SQLException e) {
            throw readFailure(e);
        }
    }

    private void startStream(long position) throws SQLException {
        long timeout = Long.parseLong(
                Sql.string(connection, "SELECT setting FROM pg_settings WHERE name = 'wal_sender_timeout'"));
        SourceSettings.allowDecodingMemory(replication);
        ReplicationStream started = new ReplicationStream(
                replication,
                "START_REPLICATION SLOT "
                        + replication.unwrap(PGConnection.class).escapeIdentifier(saved.slot()) + " LOGICAL "
                        + Lsn.format(position)
                        + " (proto_version '1', publication_names 'trestle', messages 'true')");
        stream = started;
        long every = timeout == 0 ? LONGEST_STATUS_MILLIS : Math.min(LONGEST_STATUS_MILLIS, timeout / 4 + 1);
        Threads.start("status", () -> keepAlive(started, Duration.ofMillis(every)));
    }

    @Override
    public void read(TransactionSink sink) {
        try {
            PgOutputDecoder decoder = new PgOutputDecoder(site(), relations(sink), this::admit, sink);
            OwnSlot slot = behind;
            if (slot != null) {
                long reached =
                        new CatchUp(slot, this::connectAgain, this::requireSlotAt).run(from, decoder, sink::hurry);
                startStream(reached);
                requireSlotAt(reached);
            }
            ReplicationStream source = Objects.requireNonNull(stream);
            while (true) {
                decoder.accept(source.receive());
            }
        } catch (SQLException e) {
            throw readFailure(e);
        }
    }

    private Connection connectAgain() throws SQLException {
        Connection another = opened(database.connect());
        try {
            requireOneServer(another);
        } catch (SQLException | RuntimeException e) {
            Sql.discard(another);
            throw e;
        }
        return another;
    }

    /** During a backlog nobody holds the slot, so another reader could move it. */
    private void requireSlotAt(long position) throws SQLException {
        continuity.checkSlot(new Slots(connection), position);
    }

    @Override
    public boolean awaitsAcknowledgement() {
        OwnSlot slot = behind;
        return slot != null && slot.waiting();
    }

    /**
     * In place of {@link #start}, for a caller that will stream the slot itself. All but {@link #read} goes on working;
     * confirming the log is the caller's job. Returns the slot's name.
     */
    public String handOver(LogPosition furthest) {
        continuity.checkTrails(furthest.number());
        Sql.discard(replication);
        return saved.slot();
    }

    /** Abends if the slot is no longer the one that was checked on opening. */
    public void recheckSlot() throws SQLException {
        continuity.resume(new Slots(connection));
    }

    /** Throws if a warning on a replication connection means that changes are being left out. */
    public static void heed(@Nullable SQLWarning first) throws SQLException {
        for (SQLWarning warning = first; warning != null; warning = warning.getNextWarning()) {
            if (warning instanceof PSQLWarning server) {
                ServerMessages.notice(server.getServerErrorMessage());
            }
        }
    }

    /** The server whose log is read. */
    public PostgresDatabase database() {
        return database;
    }

    public Relations relations(TransactionSink sink) throws SQLException {
        Relations.Catalog catalog = new Relations.Catalog() {
            @Override
            public List<Column> generatedColumns(int relid, PostgresTypes types) throws SQLException {
                return PostgresCapture.this.generatedColumns(relid, types);
            }

            @Override
            public Optional<PrimaryKey> primaryKey(int relid) throws SQLException {
                return PrimaryKey.read(connection, saved.slot(), relid);
            }

            @Override
            public Set<String> keywords() throws SQLException {
                return Set.copyOf(Sql.strings(connection, "SELECT word FROM pg_get_keywords() WHERE catcode <> 'U'"));
            }
        };
        PostgresTypes known = builtInTypes();
        return new Relations(known, catalog, coverage, sink, ddl);
    }

    /** Called before the log up to a position is used; throws if it must not be. */
    public void admit(long position) throws SQLException {
        if (watch != null) {
            watch.admit(position);
        }
    }

    @Override
    public boolean isBacklog(LogPosition idle) {
        return idle.number() < server.end();
    }

    /** A commit may be visible before it is flushed. One of our own, made only then, flushes all before it. */
    @Override
    public Predicate<LogPosition> present(Connection source) throws SQLException {
        long end = Lsn.parse(Sql.string(source, """
                SELECT CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn()
                    WHEN pg_current_wal_insert_lsn() <= pg_current_wal_flush_lsn() THEN pg_current_wal_flush_lsn()
                    ELSE pg_logical_emit_message(true, 'trestle.flush', '') END,
                    set_config('synchronous_commit', 'local', true)"""));
        return position -> position.number() >= end;
    }

    @Override
    public Sql.Work<Predicate<LogPosition>> sounding(Connection source) {
        return () -> {
            long end = Lsn.parse(Sql.string(source, "SELECT " + ServerIdentity.END));
            return position -> position.number() >= end;
        };
    }

    @Override
    public void verify() {
        long began = System.nanoTime();
        try {
            checkAdvancing(acknowledged);
            if (began - nextVerify >= 0) {
                SourceSettings.refuseToBeSynchronous(connection);
                checkTriggers();
                coverage.verify();
                nextVerify = began + VERIFY_SHARE * (System.nanoTime() - began);
            }
        } catch (SQLException e) {
            throw failure("check the tables", e);
        }
    }

    @Override
    public Map<String, String> state(LogPosition position) {
        return coverage.state(position.number()).toMap();
    }

    @Override
    public void acknowledge(LogPosition position) {
        acknowledged = position.number();
        OwnSlot slot = behind;
        if (slot != null) {
            slot.acknowledge(acknowledged);
        }
        nudge();
    }

    /** A sender can miss a commit that is flushed just as it goes to sleep. Any message from us wakes it. */
    @Override
    public void nudge() {
        ReplicationStream own = stream;
        try {
            if (own != null) {
                own.sendStatus(acknowledged);
            }
        } catch (SQLException e) {
            throw database.failure("confirm the log", e);
        }
    }

    @Override
    public void close() {
        closed = true;
        ReplicationStream started = stream;
        if (started != null) {
            Sql.discard(started);
        }
        connections.forEach(Sql::discard);
    }

    private Connection opened(Connection fresh) throws SQLException {
        connections.add(fresh);
        if (closed) {
            Sql.discard(fresh);
        }
        fresh.setNetworkTimeout(Runnable::run, SILENCE_MILLIS);
        return fresh;
    }

    /** During a failover, one address or list of hosts can lead to two servers. */
    private void requireOneServer(Connection other) throws SQLException {
        String started = "SELECT pg_postmaster_start_time()::text";
        if (!Sql.string(connection, started).equals(Sql.string(other, started))) {
            throw new Unavailable("PG-017", "database " + database + ": two connections reached two servers", null);
        }
    }

    private void checkTriggers() throws SQLException {
        if (ddl && !new SourceCatalog(connection).announcesDdl()) {
            throw new Abend(
                    "DDL-001",
                    "DDL can't be captured from database " + database
                            + ": Trestle's event triggers are missing or disabled.",
                    "as a superuser, run ADD TRANDATA again. Repeat on the target any DDL that ran without them, and then"
                            + " START EXTRACT " + group + ".");
        }
    }

    private void checkAdvancing(long captured) throws SQLException {
        if (watch != null) {
            watch.checkAdvancing(connection, captured);
        }
    }

    /** On a thread of its own, so that the server hears from us however long a trail keeps the reader waiting. */
    private void keepAlive(ReplicationStream to, Duration every) {
        try {
            while (!closed) {
                to.sendStatus(acknowledged);
                Threads.pause(every);
            }
        } catch (SQLException e) {
            // The reader meets the same failure, and reports it.
        }
    }

    public Abend readFailure(SQLException cause) {
        return GAPS.contains(String.valueOf(cause.getSQLState()))
                ? Continuity.gap(group, PostgresDatabase.reason(cause))
                : failure("read the log", cause);
    }

    private Abend failure(String doing, SQLException cause) {
        return RECOVERY_CONFLICTS.contains(String.valueOf(cause.getSQLState()))
                ? StandbyWatch.waitFor(database, PostgresDatabase.reason(cause))
                : database.failure(doing, cause);
    }

    private PostgresTypes builtInTypes() throws SQLException {
        return new PostgresTypes(Sql.list(
                        connection,
                        "SELECT oid, typname FROM pg_type WHERE oid < 10000",
                        row -> Map.entry(row.getInt(1), row.getString(2)))
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }

    private List<Column> generatedColumns(int relid, PostgresTypes types) throws SQLException {
        return Sql.list(
                connection,
                """
                    SELECT attname, atttypid, atttypmod FROM pg_attribute
                    WHERE attrelid = ?::oid AND attgenerated <> '' AND NOT attisdropped ORDER BY attnum""",
                row -> types.column(row.getString(1), (int) row.getLong(2), row.getInt(3), false, false),
                Integer.toUnsignedLong(relid));
    }
}
