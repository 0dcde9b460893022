package io.trestle.extract.postgres;

import io.trestle.database.Sql;
import io.trestle.database.postgres.Lsn;
import io.trestle.database.postgres.PostgresDatabase;
import io.trestle.model.Abend;
import io.trestle.runtime.Threads;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads a backlog in {@link Chunk}s, which cost the server a third of what a stream does: that makes a system call for
 * each message, and another for each record of the log. Two connections take turns, so that the server decodes one chunk
 * while it sends the last. Whatever does not suit, or fails before it has given a message, is left to the stream.
 */
final class CatchUp {
    /** In bytes of log, like the next four. Small, so that the later stages soon have work. */
    private static final long FIRST_CHUNK = 64 << 20;

    private static final long LARGEST_CHUNK = 512 << 20;

    /** The one try at getting past a large transaction, which each chunk before its commit decodes for nothing. */
    private static final long LEAP = 1 << 30;

    private static final long SMALLEST_BACKLOG = 32 << 20;

    /** A chunk ends with the first record that reaches its limit, and all of that must be on the standbys. */
    private static final long STANDBY_MARGIN = 16 << 20;

    /** The later stages work on one chunk for about as long as the server takes for this many times as much. */
    private static final int GROWTH = 3;

    /** A chunk that would read more than this many times its size again is dearer than the stream. */
    private static final int MOST_AGAIN = 4;

    /** The next chunk is asked for after so many messages, by when one that has got nowhere has shown that. */
    private static final int GLANCE = 1024;

    /** Before these minor versions, advancing a slot could let VACUUM remove catalog rows that it still needed. */
    private static final Map<Integer, Integer> ADVANCES_SAFELY = Map.of(14, 18, 15, 13, 16, 9, 17, 5);

    private static final Logger LOG = LoggerFactory.getLogger(CatchUp.class);

    /** @param last whether it reaches to where the log ended */
    private record Fetched(SlotCopy copy, Chunk chunk, long from, boolean last) {}

    private interface Chore {
        void run() throws SQLException;
    }

    private final OwnSlot slot;
    private final Sql.Work<Connection> connect;
    private final PgOutputDecoder.Gate slotCheck;
    private final List<SlotCopy> copies = new CopyOnWriteArrayList<>();

    private final List<Connection> connections = new CopyOnWriteArrayList<>();
    private volatile long size = FIRST_CHUNK;
    private volatile boolean over;
    private long startedAt;
    private int stalls;

    /**
     * @param connect gives connections for this alone, which closes them
     * @param slotCheck throws if the slot is past a position
     */
    CatchUp(OwnSlot slot, Sql.Work<Connection> connect, PgOutputDecoder.Gate slotCheck) {
        this.slot = slot;
        this.connect = connect;
        this.slotCheck = slotCheck;
    }

    static boolean pays(Connection server, long backlogBytes) throws SQLException {
        int major = server.getMetaData().getDatabaseMajorVersion();
        return backlogBytes >= SMALLEST_BACKLOG
                && server.getMetaData().getDatabaseMinorVersion() >= ADVANCES_SAFELY.getOrDefault(major, 0);
    }

    /**
     * Returns the position from which to stream.
     *
     * @param hurry asks for a checkpoint
     */
    long run(long from, PgOutputDecoder decoder, Runnable hurry) throws SQLException {
        long position = from;
        try {
            Optional<Fetched> fetched = fromOwnSlot(position, hurry);
            while (fetched.isPresent()) {
                Fetched current = fetched.get();
                CompletableFuture<Optional<Fetched>> next = read(current, decoder);
                position = Math.max(position, decoder.committed());
                if (current.last && position < current.chunk.upTo()) {
                    position = current.chunk.upTo();
                    decoder.idle(position);
                }
                fetched = finish(current.copy, next);
                if (fetched.isEmpty()) {
                    fetched = fromOwnSlot(position, hurry);
                }
            }
        } finally {
            connections.forEach(Sql::discard);
        }
        if (position > from) {
            LOG.info("read the backlog up to {} in chunks; streaming from there.", Lsn.format(position));
        }
        return position;
    }

    /** Advances the slot even where no chunk follows, since the stream too decodes from its restart point. */
    private Optional<Fetched> fromOwnSlot(long position, Runnable hurry) throws SQLException {
        // Chunks may be full of messages that belong to no transaction, and so get nowhere.
        stalls = position == startedAt ? stalls + 1 : 0;
        startedAt = position;
        if (stalls > 1) {
            over = true;
        }
        Optional<Fetched> fetched = attempt(() -> {
            SlotCopy copy = copyBeside(null);
            return slot.settle(copy.connection(), position, hurry)
                    ? fetch(copy, slot.name(), position)
                    : Optional.empty();
        });
        slotCheck.admit(position);
        return fetched;
    }

    /** Takes a chunk's messages, and gives the next chunk, which the server decodes meanwhile. */
    private CompletableFuture<Optional<Fetched>> read(Fetched current, PgOutputDecoder decoder) throws SQLException {
        Chunk chunk = current.chunk;
        boolean more = take(chunk, GLANCE, decoder);
        if (more || decoder.committed() - current.from > (chunk.upTo() - current.from) / 2) {
            size = Math.min(LARGEST_CHUNK, GROWTH * size);
        } else if (size == LEAP) {
            over = true;
        } else {
            size = LEAP;
        }
        CompletableFuture<Optional<Fetched>> next = CompletableFuture.supplyAsync(
                () -> attempt(() -> fetch(copyBeside(current.copy), current.copy.name(), chunk.upTo())),
                work -> Threads.start("next chunk", work));
        if (more) {
            take(chunk, Long.MAX_VALUE, decoder);
        }
        return next;
    }

    /** False if the chunk has ended. */
    private static boolean take(Chunk chunk, long messages, PgOutputDecoder decoder) throws SQLException {
        for (long taken = 0; taken < messages; taken++) {
            byte[] message = chunk.next();
            if (message == null) {
                return false;
            }
            decoder.acceptFetched(message);
        }
        return true;
    }

    /** The used copy must last until the next has been made from it. */
    private Optional<Fetched> finish(SlotCopy used, CompletableFuture<Optional<Fetched>> next) {
        tidy(() -> slot.follow(used.connection()));
        Optional<Fetched> following;
        try {
            following = next.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        }
        tidy(used::drop);
        return following;
    }

    /** @param from where the slot is */
    private Optional<Fetched> fetch(SlotCopy copy, String original, long from) throws SQLException {
        long end = copy.logEnd();
        long limit = Math.min(end, copy.replicated() - STANDBY_MARGIN);
        long left = over ? 0 : limit - from;
        // An old open transaction keeps the restart point far back, and each query reads again from there.
        long again = from - OwnSlot.restartPoint(copy.connection(), original);
        if (left < SMALLEST_BACKLOG || again > MOST_AGAIN * Math.min(left, LARGEST_CHUNK) || !copy.copy(original)) {
            return Optional.empty();
        }
        long wanted = Math.max(size, Math.min(again, LARGEST_CHUNK));
        Chunk chunk = copy.read(left < wanted + wanted / 2 ? limit : from + wanted);
        if (chunk == null) {
            over = true;
            return Optional.empty();
        }
        return Optional.of(new Fetched(copy, chunk, from, chunk.upTo() == end));
    }

    @SuppressWarnings("ReferenceEquality") // Each stands for its connection.
    private SlotCopy copyBeside(@Nullable SlotCopy busy) throws SQLException {
        for (SlotCopy copy : copies) {
            if (copy != busy) {
                return copy;
            }
        }
        Connection connection = connect.run();
        connections.add(connection);
        SlotCopy fresh = new SlotCopy(connection);
        copies.add(fresh);
        return fresh;
    }

    private Optional<Fetched> attempt(Sql.Work<Optional<Fetched>> fetching) {
        try {
            return fetching.run();
        } catch (SQLException e) {
            giveUp(PostgresDatabase.reason(e));
        } catch (Abend noConnection) {
            giveUp(String.valueOf(noConnection.getMessage()));
        }
        return Optional.empty();
    }

    private void tidy(Chore chore) {
        try {
            chore.run();
        } catch (SQLException e) {
            giveUp(PostgresDatabase.reason(e));
        }
    }

    private void giveUp(String reason) {
        LOG.info("the backlog is streamed, since a chunk of it failed: {}", reason);
        over = true;
    }
}
