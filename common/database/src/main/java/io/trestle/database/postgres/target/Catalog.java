package io.trestle.database.postgres.target;

import io.trestle.database.Sql;
import io.trestle.database.postgres.target.Relation.Attribute;
import io.trestle.database.postgres.target.Relation.Check;
import io.trestle.database.postgres.target.Relation.Fingerprint;
import io.trestle.database.postgres.target.Relation.Index;
import io.trestle.database.postgres.target.Relation.Part;
import io.trestle.database.target.TableNames;
import io.trestle.database.target.TableNames.Candidate;
import io.trestle.model.TableName;
import io.trestle.params.TargetName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads the target's catalog. The search path holds only {@code pg_catalog}, so all other names come qualified. */
final class Catalog {
    private static final String SUM = """
            SELECT coalesce(sum(r.oid::int8 + pg_catalog.hashtext(pg_catalog.concat_ws(' ',
                (SELECT sum(xmin::text::int8) FROM pg_attribute WHERE attrelid = r.oid AND attnum > 0),
                (SELECT sum(xmin::text::int8) FROM pg_constraint WHERE conrelid = r.oid),
                (SELECT sum(xmin::text::int8) FROM pg_trigger WHERE tgrelid = r.oid),
                (SELECT sum(xmin::text::int8) FROM pg_rewrite WHERE ev_class = r.oid),
                (SELECT sum(indexrelid::int8 * 2 + indisvalid::int) FROM pg_index WHERE indrelid = r.oid)))), 0)::int8
            FROM\s""";

    /** Takes an array of names. Neither TRUNCATE, VACUUM nor ANALYZE changes the result. */
    static final String TABLES_FINGERPRINT = SUM + "(SELECT pg_catalog.unnest(?::text[])::regclass::oid) r(oid)";

    static final String PARTITIONS_FINGERPRINT = SUM + """
            (SELECT p.relid::oid FROM pg_catalog.unnest(?::text[]) n, pg_catalog.pg_partition_tree(n::regclass) p
             WHERE p.level > 0) r(oid)""";

    private static final String FIND = """
            SELECT n.nspname, c.relname, c.relkind IN ('r', 'p') FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
            WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND\s""";

    /** The server folds only ASCII as Java does, so any other name of that length is a candidate. */
    private static final String ANY_CASE = """
            length(c.relname) = length(?::text) AND (lower(c.relname::text COLLATE "C") = lower(?::text COLLATE "C")
                OR octet_length(c.relname || ?::text) > 2 * length(c.relname) OR getdatabaseencoding() <> 'UTF8')""";

    static final String WITH_TREE = """
            WITH me(oid) AS (SELECT ?::regclass::oid),
            tree(oids) AS MATERIALIZED (SELECT oid || ARRAY(SELECT relid::oid FROM pg_partition_tree(oid) WHERE level > 0) FROM me)
            """;

    private static final String ATTRIBUTES = WITH_TREE + """
            SELECT a.attname, format_type(a.atttypid, a.atttypmod), format_type(a.atttypid, -1), format_type(b.oid, -1),
                   CASE WHEN b.typnamespace = 'pg_catalog'::regnamespace THEN b.typname ELSE '' END, b.typcategory,
                   a.atttypmod, b.oid <> a.atttypid,
                   CASE WHEN l.oid IS NULL THEN '' ELSE format(' COLLATE %s.%I', l.collnamespace::regnamespace, l.collname) END,
                   l.collisdeterministic IS NOT FALSE,
                   (SELECT bool_or(p.attnotnull) FROM pg_attribute p WHERE p.attrelid = ANY (oids) AND p.attname = a.attname),
                   a.attnotnull AND NOT EXISTS (SELECT FROM pg_constraint WHERE conrelid = a.attrelid AND contype = 'n'
                                                AND conkey[1] = a.attnum AND NOT convalidated),
                   a.attgenerated <> '', a.attidentity = 'a',
                   a.attidentity <> '' OR EXISTS (
                       SELECT FROM regexp_matches(coalesce(
                           (SELECT adbin::text FROM pg_attrdef WHERE adrelid = a.attrelid AND adnum = a.attnum),
                           (SELECT typdefaultbin::text FROM pg_type WHERE oid = a.atttypid)), 'funcid ([0-9]+)', 'g') called
                       WHERE (SELECT provolatile = 'v' AND NOT (pronamespace = 'pg_catalog'::regnamespace
                                     AND proname IN ('gen_random_uuid', 'uuidv4', 'random'))
                              FROM pg_proc WHERE oid = called[1]::oid))
            FROM me, tree, pg_attribute a LEFT JOIN pg_collation l ON l.oid = a.attcollation,
                 LATERAL (WITH RECURSIVE up AS (
                              SELECT oid, typbasetype, typname, typnamespace, typcategory FROM pg_type WHERE oid = a.atttypid
                              UNION ALL
                              SELECT t.oid, t.typbasetype, t.typname, t.typnamespace, t.typcategory
                              FROM up JOIN pg_type t ON t.oid = up.typbasetype)
                          SELECT * FROM up WHERE typbasetype = 0) b
            WHERE a.attrelid = me.oid AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attnum""";

    // A partition's share of a partitioned index adds nothing to it.
    private static final String INDEXES = WITH_TREE + """
            SELECT x.relname, CASE t.relkind WHEN 'p' THEN '' ELSE 'ONLY ' END || t.oid::regclass, t.oid = me.oid,
                   m.amname = 'btree', i.indisvalid, i.indisunique OR i.indisexclusion,
                   i.indisunique AND NOT i.indisexclusion, NOT i.indimmediate,
                   coalesce(to_jsonb(i) ->> 'indnullsnotdistinct', 'false')::bool, k.columns, k.keys, k.operators,
                   coalesce(pg_get_expr(i.indpred, i.indrelid), ''),
                   concat_ws(' ', pg_get_expr(i.indexprs, i.indrelid), pg_get_expr(i.indpred, i.indrelid),
                             (SELECT string_agg(quote_ident(attname), ' ') FROM pg_attribute
                              WHERE attrelid = t.oid AND attnum = ANY (i.indkey)))
            FROM me, tree, pg_index i JOIN pg_class x ON x.oid = i.indexrelid JOIN pg_class t ON t.oid = i.indrelid
                 JOIN pg_am m ON m.oid = x.relam,
                 LATERAL (SELECT array_agg(CASE WHEN c.opcdefault AND a.attcollation = i.indcollation[n - 1]
                                                THEN a.attname::text END ORDER BY n) AS columns,
                                 array_agg(format('(%s)', pg_get_indexdef(i.indexrelid, n, false)) || coalesce(
                                     (SELECT format(' COLLATE %s.%I', collnamespace::regnamespace, collname)
                                      FROM pg_collation WHERE oid = i.indcollation[n - 1]), '') ORDER BY n) AS keys,
                                 array_agg(coalesce(
                                     (SELECT format('OPERATOR(%s.%s)', oprnamespace::regnamespace, oprname) FROM pg_operator
                                      WHERE oid = coalesce(
                                          (SELECT conexclop[n] FROM pg_constraint WHERE conrelid = i.indrelid
                                           AND conindid = i.indexrelid AND conexclop IS NOT NULL),
                                          (SELECT amopopr FROM pg_amop WHERE amopfamily = c.opcfamily AND amopstrategy = 3
                                           AND amoplefttype = c.opcintype AND amoprighttype = c.opcintype))),
                                     '=') ORDER BY n) AS operators
                          FROM generate_series(1, i.indnkeyatts::int) n JOIN pg_opclass c ON c.oid = i.indclass[n - 1]
                               LEFT JOIN pg_attribute a ON a.attrelid = i.indrelid AND a.attnum = i.indkey[n - 1]) k
            WHERE i.indrelid = ANY (oids) AND (t.oid = me.oid OR NOT x.relispartition)
            ORDER BY i.indisprimary DESC, x.relname""";

    private static final String CHECKS = WITH_TREE + """
            SELECT pg_get_expr(c.conbin, c.conrelid),
                   ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = c.conrelid AND attnum > 0
                         AND (attnum = ANY (c.conkey) OR 0 = ANY (c.conkey))),
                   c.conrelid = me.oid AND coalesce(0 < ALL (c.conkey), false)
            FROM me, tree, pg_constraint c
            WHERE c.conrelid = ANY (oids) AND c.contype = 'c' AND (c.conrelid = me.oid OR c.coninhcount = 0)
              AND coalesce(to_jsonb(c) ->> 'conenforced', 'true')::bool""";

    // Subqueries, since a join reads a whole catalog table for each table until the catalog has been analyzed.
    private static final String TABLE = WITH_TREE + """
            , firing(modes) AS (SELECT CASE current_setting('session_replication_role')
                                       WHEN 'replica' THEN '{A,R}' ELSE '{A,O}' END::"char"[])
            SELECT coalesce(pg_partition_root(c.oid)::oid, c.oid)::int8, c.relkind = 'p', c.relpersistence = 'u',
                   array_remove(ARRAY(
                       SELECT pg_get_partkeydef(o) FROM unnest(oids) o
                       UNION ALL SELECT pg_get_partition_constraintdef(c.oid)
                       UNION ALL SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef WHERE adrelid = ANY (oids)
                           AND (SELECT attgenerated <> '' FROM pg_attribute
                                WHERE (attrelid, attnum) = (adrelid, adnum))), NULL),
                   ARRAY(SELECT coalesce((SELECT 'constraint ' || conname FROM pg_constraint
                                          WHERE oid = t.tgconstraint AND t.tgisinternal), 'trigger ' || t.tgname)
                         FROM pg_trigger t
                         WHERE t.tgrelid = ANY (oids) AND t.tgenabled = ANY (modes)
                           AND t.tgfoid IS DISTINCT FROM to_regproc('trestle.partition_truncated')
                         UNION SELECT 'rule ' || rulename FROM pg_rewrite WHERE ev_class = c.oid AND ev_enabled = ANY (modes)
                         ORDER BY 1),
                   EXISTS (SELECT FROM pg_trigger WHERE tgrelid = ANY (oids) AND tgenabled = ANY (modes) AND tgdeferrable)
            FROM me, tree, firing, pg_class c WHERE c.oid = me.oid""";

    private final Connection connection;

    Catalog(Connection connection) {
        this.connection = connection;
    }

    /** The table of exactly this name, else the only one that differs in the case of unquoted parts, else null. */
    @Nullable
    TableName find(TargetName wanted) throws SQLException {
        Sql.RowReader<Candidate> reader =
                row -> new Candidate(new TableName(row.getString(1), row.getString(2)), row.getBoolean(3));
        String table = wanted.table().text();
        // Compared as text: a cast to the type "name" would cut a long name down to another table's.
        String schema = wanted.schema().text();
        List<Candidate> found =
                Sql.list(connection, FIND + "n.nspname = ?::text AND c.relname = ?::text", reader, schema, table);
        if (found.isEmpty()) {
            // As under TARGET PUBLIC.*. The table's own spelling beats any other, and an index finds it.
            found = Sql.list(connection, FIND + "c.relname = ?::text", reader, table).stream()
                    .filter(other ->
                            TableNames.matches(wanted.schema(), other.name().schema()))
                    .toList();
        }
        if (found.isEmpty()) {
            found = Sql.list(connection, FIND + ANY_CASE, reader, table, table, table);
        }
        return TableNames.choose(wanted, found);
    }

    /** As it is spelled, or would be if it were made. */
    TableName locate(TargetName wanted) throws SQLException {
        List<String> schemas = Sql.strings(connection, "SELECT nspname FROM pg_namespace");
        String schema = spelled(wanted.schema(), schemas);
        List<String> relations = Sql.strings(
                connection,
                "SELECT relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace"
                        + " WHERE nspname = ?::text AND relkind IN ('r', 'p') AND lower(relname) = lower(?::text)",
                schema,
                wanted.table().text());
        return new TableName(schema, spelled(wanted.table(), relations));
    }

    private static String spelled(TargetName.Part wanted, List<String> existing) {
        String text = wanted.text();
        return existing.contains(text)
                ? text
                : existing.stream()
                        .filter(name -> TableNames.matches(wanted, name))
                        .findFirst()
                        .orElse(wanted.quoted() || wanted.wild() ? text : text.toLowerCase(Locale.ROOT));
    }

    TableName require(TargetName wanted) throws SQLException {
        return TableNames.require(wanted, find(wanted));
    }

    Relation describe(TableName table) throws SQLException {
        String name = SqlText.name(table);
        // Taken first, so that an ALTER between these connection shows as a change at the next commit.
        Fingerprint fingerprint = new Fingerprint(sum(TABLES_FINGERPRINT, name), sum(PARTITIONS_FINGERPRINT, name));
        List<Attribute> attributes = Sql.list(connection, ATTRIBUTES, Catalog::attribute, name);
        List<Index> indexes = Sql.list(connection, INDEXES, Catalog::index, name);
        List<Check> checks = Sql.list(
                connection,
                CHECKS,
                row -> new Check(row.getString(1), List.of(texts(row, 2)), row.getBoolean(3)),
                name);
        Sql.RowReader<Relation> reader = row -> new Relation(
                table,
                row.getLong(1),
                row.getBoolean(2),
                row.getBoolean(3),
                attributes,
                indexes,
                checks,
                List.of(texts(row, 4)),
                List.of(texts(row, 5)),
                row.getBoolean(6),
                Keys.links(connection, name, List.of(texts(row, 5))),
                fingerprint);
        return Sql.list(connection, TABLE, reader, name).get(0);
    }

    private long sum(String sql, String name) throws SQLException {
        return Sql.list(connection, sql, row -> row.getLong(1), (Object) new String[] {name})
                .get(0);
    }

    private static Attribute attribute(ResultSet row) throws SQLException {
        return new Attribute(
                row.getString(1),
                row.getString(2),
                row.getString(3),
                row.getString(4),
                row.getString(5),
                row.getString(6).charAt(0),
                row.getInt(7),
                row.getBoolean(8),
                row.getString(9),
                row.getBoolean(10),
                row.getBoolean(11),
                row.getBoolean(12),
                row.getBoolean(13),
                row.getBoolean(14),
                row.getBoolean(15));
    }

    private static Index index(ResultSet row) throws SQLException {
        String[] columns = texts(row, 10);
        String[] keys = texts(row, 11);
        String[] operators = texts(row, 12);
        List<Part> parts = new ArrayList<>();
        for (int i = 0; i < keys.length; i++) {
            parts.add(new Part(columns[i], SqlText.expression(keys[i]), SqlText.expression(operators[i])));
        }
        return new Index(
                row.getString(1),
                row.getString(2),
                row.getBoolean(3),
                row.getBoolean(4),
                row.getBoolean(5),
                row.getBoolean(6),
                row.getBoolean(7),
                row.getBoolean(8),
                row.getBoolean(9),
                parts,
                SqlText.expression(row.getString(13)),
                row.getString(14));
    }

    private static String[] texts(ResultSet row, int column) throws SQLException {
        return (String[]) row.getArray(column).getArray();
    }
}
