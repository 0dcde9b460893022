package io.trestle.extract.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.trestle.database.postgres.Lsn;
import io.trestle.database.postgres.PostgresWire;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.core.PGStream;

/**
 * The messages of all transactions that commit between a slot's confirmed position and a later one, fetched by one
 * query. The server decodes all of them before it sends the first, and moves the slot past them.
 */
final class Chunk {
    private static final int COPY_HEADER = 19;

    /** A row's count of fields, and the length of its only one. */
    private static final int ROW_HEADER = Short.BYTES + Integer.BYTES;

    private final PGStream stream;
    private final long upTo;
    private int length;

    private Chunk(PGStream stream, long upTo, int length) {
        this.upTo = upTo;
        this.stream = stream;
        this.length = length;
    }

    /** Returns null if the server has not decoded it in time. After a null, as after a failure, it has let the slot go. */
    static @Nullable Chunk fetch(Connection connection, String slot, long upTo, Duration patience) throws SQLException {
        PGConnection driver = connection.unwrap(PGConnection.class);
        byte[] query =
                """
                COPY (SELECT data FROM pg_logical_slot_get_binary_changes('%s', '%s', NULL, 'proto_version', '1',
                    'publication_names', 'trestle', 'messages', 'true')) TO STDOUT (FORMAT binary)\0""".formatted(driver.escapeLiteral(slot), Lsn.format(upTo)).getBytes(UTF_8);
        PGStream stream = PostgresWire.of(connection);
        try {
            int usual = stream.getNetworkTimeout();
            stream.sendChar('Q');
            stream.sendInteger4(Integer.BYTES + query.length);
            stream.send(query);
            stream.flush();
            try {
                stream.setNetworkTimeout(Math.toIntExact(patience.toMillis()));
                int length = ServerMessages.nextData(stream) - COPY_HEADER;
                stream.skip(COPY_HEADER);
                stream.setNetworkTimeout(usual);
                return new Chunk(stream, upTo, length);
            } catch (SocketTimeoutException tooLarge) {
                driver.cancelQuery();
                stream.setNetworkTimeout(usual);
                skipTheRest(stream);
                return null;
            } catch (SQLException refused) {
                stream.setNetworkTimeout(usual);
                skipTheRest(stream);
                throw refused;
            }
        } catch (IOException e) {
            throw ServerMessages.lost(e);
        }
    }

    long upTo() {
        return upTo;
    }

    /** The next message of pgoutput, or null after the last. */
    byte @Nullable [] next() throws SQLException {
        try {
            if (length == 0) {
                length = ServerMessages.nextData(stream);
            }
            if (length < ROW_HEADER) {
                // COPY's trailer.
                stream.skip(Math.max(0, length));
                skipTheRest(stream);
                return null;
            }
            stream.skip(ROW_HEADER);
            byte[] message = stream.receive(length - ROW_HEADER);
            length = 0;
            return message;
        } catch (IOException e) {
            throw ServerMessages.lost(e);
        }
    }

    private static void skipTheRest(PGStream stream) throws IOException {
        int type;
        do {
            type = stream.receiveChar();
            stream.skip(stream.receiveInteger4() - Integer.BYTES);
        } while (type != 'Z');
    }
}
