package io.trestle.database.sequence;

import io.trestle.database.Sql;
import io.trestle.database.postgres.target.SqlText;
import io.trestle.model.TableName;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's sequences, those of serial and identity columns among them. */
final class PostgresCounters implements Counters {
    /** Each takes a place in the server's lock table. */
    private static final int AT_A_TIME = 50;

    /** A sequence that is in use can't pass so many values between our look at it and our setval. */
    private static final BigInteger SAFE_LEAP = BigInteger.valueOf(1000);

    /**
     * Each fence leaves one index to use. Until the catalog has been analyzed, as just after a schema was made, plain
     * joins would read all of it for each sequence.
     */
    private static final String LIST = """
            SELECT n.nspname, s.relname, (SELECT nspname FROM pg_namespace WHERE oid = f.relnamespace), f.relname, f.attname
            FROM pg_class s
            CROSS JOIN LATERAL (SELECT nspname FROM pg_namespace WHERE oid = s.relnamespace OFFSET 0) n
            LEFT JOIN LATERAL (
                SELECT t.relnamespace, t.relname, a.attname, min(feed.rank) AS rank
                FROM (SELECT refobjid, refobjsubid, 0
                      FROM (SELECT * FROM pg_depend WHERE classid = s.tableoid AND objid = s.oid OFFSET 0) d
                      WHERE refclassid = s.tableoid AND deptype IN ('a', 'i') AND refobjsubid > 0
                      UNION ALL
                      SELECT adrelid, adnum, 1
                      FROM (SELECT * FROM pg_depend WHERE refclassid = s.tableoid AND refobjid = s.oid OFFSET 0) d,
                           LATERAL (SELECT adrelid, adnum FROM pg_attrdef WHERE oid = d.objid OFFSET 0) f
                      WHERE classid = 'pg_attrdef'::regclass) feed(relid, attnum, rank),
                     LATERAL (SELECT * FROM pg_class WHERE oid = feed.relid OFFSET 0) t,
                     LATERAL (SELECT attname FROM pg_attribute WHERE attrelid = t.oid AND attnum = feed.attnum OFFSET 0) a
                WHERE t.relkind IN ('r', 'p') AND NOT t.relispartition
                GROUP BY 1, 2, 3) f ON true
            WHERE s.relkind = 'S' AND s.relpersistence <> 't' AND n.nspname !~ '^trestle(_replicat)?$'
            ORDER BY 1, 2, f.rank, 3, 4, 5""";

    private final Connection connection;

    PostgresCounters(Connection connection) throws SQLException {
        this.connection = connection;
        Sql.run(connection, "SET lock_timeout = '1s'; SET jit = off");
    }

    @Override
    public List<Counter> list() throws SQLException {
        Map<TableName, List<Counter.Feed>> found = new LinkedHashMap<>();
        Sql.list(connection, LIST, row -> {
            List<Counter.Feed> feeds = found.computeIfAbsent(
                    new TableName(row.getString(1), row.getString(2)), unseen -> new ArrayList<>());
            return row.getString(3) != null
                    && feeds.add(new Counter.Feed(new TableName(row.getString(3), row.getString(4)), row.getString(5)));
        });
        return found.entrySet().stream()
                .map(each -> new Counter(each.getKey(), false, each.getValue()))
                .toList();
    }

    @Override
    public List<Reading> read(List<Counter> counters) throws SQLException {
        List<Reading> readings = new ArrayList<>();
        for (int from = 0; from < counters.size(); from += AT_A_TIME) {
            StringJoiner each = new StringJoiner(" UNION ALL ");
            for (int i = from; i < Math.min(from + AT_A_TIME, counters.size()); i++) {
                each.add("SELECT " + i + " AS n, tableoid AS id, last_value, is_called FROM "
                        + SqlText.name(counters.get(i).name()));
            }
            readings.addAll(Sql.list(
                    connection,
                    "SELECT n, last_value::numeric + CASE WHEN is_called THEN seqincrement ELSE 0 END, seqincrement"
                            + " FROM (" + each
                            + ") s, LATERAL (SELECT * FROM pg_sequence WHERE seqrelid = id OFFSET 0) q"
                            + " ORDER BY n",
                    row -> new Reading(counters.get(row.getInt(1)), new BigInteger(row.getString(2)), row.getLong(3))));
        }
        return readings;
    }

    // Unlike setval, nextval can't undo what an application on this database has just taken.
    @Override
    public boolean movePast(Reading now, BigInteger value) throws SQLException {
        BigInteger steps = now.stepsPast(value);
        if (steps.signum() == 0) {
            return false;
        }
        String name = SqlText.name(now.counter().name());
        if (steps.compareTo(SAFE_LEAP) < 0
                && Sql.test(connection, "SELECT seqcache = 1 FROM pg_sequence WHERE seqrelid = ?::regclass", name)) {
            Sql.run(
                    connection,
                    "SELECT count(nextval(?::regclass)) FROM generate_series(1, ?)",
                    name,
                    steps.intValue());
        } else {
            String last = now.after(steps).used().toString();
            Sql.run(
                    connection,
                    "SELECT setval(tableoid, ?::int8) FROM " + name + " WHERE last_value "
                            + (now.step() > 0 ? "<=" : ">=") + " ?::int8",
                    last,
                    last);
        }
        return true;
    }

    @Override
    public @Nullable BigInteger furthest(Counter.Feed feed, boolean ascending) throws SQLException {
        String table = SqlText.name(feed.table());
        if (!Sql.test(
                connection,
                "SELECT typcategory = 'N' FROM pg_attribute JOIN pg_type t ON t.oid = atttypid"
                        + " WHERE attrelid = ?::regclass AND attname = ?",
                table,
                feed.column())) {
            return null;
        }
        String value = Sql.strings(
                        connection,
                        "SELECT trunc(" + (ascending ? "max(" : "min(") + SqlText.name(feed.column())
                                + ")::numeric) FROM " + table)
                .get(0);
        return value == null ? null : new BigInteger(value);
    }

    @Override
    public boolean isPassing(SQLException failure) {
        return Set.of("55P03", "42P01", "3F000", "42703", "40P01").contains(String.valueOf(failure.getSQLState()));
    }
}
