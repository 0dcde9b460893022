-- What ADD TRANDATA keeps in a source database, beside the publication "trestle". Safe to run again.
-- It runs with search_path = pg_catalog, and each function pins the same.

CREATE SCHEMA IF NOT EXISTS trestle;

-- The wildcards whose future tables the event trigger publishes.
CREATE TABLE IF NOT EXISTS trestle.wildcards (
    pattern text PRIMARY KEY,
    schema_regex text NOT NULL,
    table_regex text NOT NULL,
    all_columns boolean NOT NULL
);

-- Since when each table has been published without a break. A row outlives DELETE TRANDATA, so that a table which
-- comes back is never taken for a new one.
CREATE TABLE IF NOT EXISTS trestle.members (
    relid oid PRIMARY KEY,
    membership text NOT NULL,
    since pg_lsn NOT NULL,
    from_first_row boolean NOT NULL,
    all_columns boolean NOT NULL
);

-- The tables that we gave REPLICA IDENTITY FULL, and so may take it from.
CREATE TABLE IF NOT EXISTS trestle.full_identities (relid oid PRIMARY KEY);

-- A table, and then its partitions at every level.
CREATE OR REPLACE FUNCTION trestle.parts(root oid) RETURNS SETOF pg_class
LANGUAGE plpgsql STABLE ROWS 1 SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    part pg_class;
BEGIN
    -- Not pg_partition_tree, which would wait for locks.
    FOR part IN SELECT * FROM pg_class WHERE oid = root LOOP
        RETURN NEXT part;
        IF part.relkind = 'p' THEN
            RETURN QUERY SELECT p.* FROM pg_inherits, trestle.parts(inhrelid) p WHERE inhparent = root;
        END IF;
    END LOOP;
END
$$;

-- The replica identity that a table needs: its key where that will be logged and is never briefly violated, else 'f'.
-- A partitioned table is logged under its root's name, so its parts can only share a primary key.
CREATE OR REPLACE FUNCTION trestle.identity_needed(part pg_class, all_columns boolean) RETURNS "char"
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF all_columns THEN
        RETURN 'f';
    END IF;
    RETURN coalesce((
        SELECT max(CASE WHEN i.indisreplident AND part.relreplident = 'i' AND part.relkind = 'r'
                             AND NOT part.relispartition THEN 'i'
                        WHEN i.indisprimary THEN 'd' END)
        FROM pg_index i
        WHERE i.indrelid = part.oid AND i.indisvalid AND i.indimmediate AND NOT EXISTS (
            SELECT FROM pg_attribute a
            WHERE a.attrelid = part.oid AND a.attnum = ANY (i.indkey) AND a.attgenerated <> ''
              AND (a.attgenerated <> 's' OR current_setting('server_version_num')::int < 180000))), 'f');
END
$$;

-- Why a table's changes can't be published, or NULL. Publishing it anyway would lose them, or make its UPDATEs fail.
CREATE OR REPLACE FUNCTION trestle.obstacle(root pg_class, all_columns boolean) RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    RETURN (
        SELECT CASE
            WHEN bool_or(p.relpersistence <> 'p' AND p.relkind = 'r') THEN 'it, or a partition of it, is UNLOGGED'
            WHEN bool_or(p.relkind = 'f') THEN 'a partition of it is a foreign table'
            WHEN bool_or((p.relreplident = 'f' OR trestle.identity_needed(p, all_columns) = 'f') AND EXISTS (
                    SELECT FROM pg_attribute a
                    WHERE a.attrelid = p.oid AND a.attgenerated = 'v' AND NOT a.attisdropped))
                THEN 'it needs REPLICA IDENTITY FULL, under which its virtual generated column would make UPDATE fail'
            END
        FROM trestle.parts(root.oid) p);
END
$$;

-- Every table that could be captured, and how it stands.
CREATE OR REPLACE VIEW trestle.trandata AS
SELECT c.oid AS relid,
       n.nspname::text AS schema_name,
       c.relname::text AS table_name,
       c AS class,
       r.oid IS NOT NULL AS published,
       -- Changes whenever the publication is altered or made anew, or the table leaves it and comes back.
       p.oid || ':' || p.xmin || ':' || r.oid AS membership,
       CASE WHEN m.membership = p.oid || ':' || p.xmin || ':' || r.oid THEN m.since END AS since,
       coalesce(m.from_first_row, false) AS from_first_row,
       coalesce(m.all_columns, false) AS all_columns
FROM pg_class c
JOIN pg_namespace n ON n.oid = c.relnamespace
LEFT JOIN pg_publication p ON p.pubname = 'trestle'
LEFT JOIN pg_publication_rel r ON r.prpubid = p.oid AND r.prrelid = c.oid
LEFT JOIN trestle.members m ON m.relid = c.oid
WHERE c.relkind IN ('r', 'p') AND NOT c.relispartition AND c.relpersistence <> 't'
  AND n.nspname !~ '^(pg_|information_schema$|trestle$|trestle_replicat$)';

-- Whether every part of a table logs enough to find its rows.
CREATE OR REPLACE FUNCTION trestle.identity_holds(root pg_class) RETURNS boolean
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    RETURN NOT EXISTS (
        SELECT FROM trestle.parts(root.oid) p
        WHERE p.relreplident <> 'f' AND p.relreplident <> trestle.identity_needed(p, root.relreplident = 'f'));
END
$$;

-- The publication says nothing when one partition is truncated, so this tells Extract.
CREATE OR REPLACE FUNCTION trestle.partition_truncated() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM pg_logical_emit_message(true, 'trestle.truncate', concat_ws(' ', t.relid, TG_RELID::regclass))
    FROM trestle.trandata t WHERE t.relid = pg_partition_root(TG_RELID) AND t.relid <> TG_RELID AND t.published;
    RETURN NULL;
END
$$;

-- Gives a table and its partitions the identity that they need. Takes a lock only to change something.
CREATE OR REPLACE FUNCTION trestle.mend(root oid, all_columns boolean) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    part pg_class;
    needed "char";
    root_is_full boolean := all_columns;
BEGIN
    FOR part IN SELECT * FROM trestle.parts(root) LOOP
        needed := trestle.identity_needed(part, root_is_full);
        IF part.relreplident = 'f' AND NOT EXISTS (SELECT FROM trestle.full_identities WHERE relid = part.oid) THEN
            needed := 'f';
        END IF;
        IF needed = 'f' AND part.relreplident <> 'f' THEN
            EXECUTE format('ALTER TABLE ONLY %s REPLICA IDENTITY FULL', part.oid::regclass);
            INSERT INTO trestle.full_identities VALUES (part.oid) ON CONFLICT DO NOTHING;
        ELSIF needed <> part.relreplident THEN
            EXECUTE format('ALTER TABLE ONLY %s REPLICA IDENTITY DEFAULT', part.oid::regclass);
            DELETE FROM trestle.full_identities WHERE relid = part.oid;
        END IF;
        root_is_full := root_is_full OR (part.oid = root AND needed = 'f');
        IF part.oid <> root AND part.relkind = 'r' AND NOT EXISTS (
                SELECT FROM pg_trigger WHERE tgrelid = part.oid AND tgname = 'trestle_truncate') THEN
            EXECUTE format('CREATE TRIGGER trestle_truncate AFTER TRUNCATE ON %1$s'
                           ' EXECUTE FUNCTION trestle.partition_truncated();'
                           'ALTER TABLE %1$s ENABLE ALWAYS TRIGGER trestle_truncate', part.oid::regclass);
        END IF;
    END LOOP;
END
$$;

-- Publishes a table, or mends one that is published. Returns the obstacle, if there is one, and then leaves the table
-- out of the publication.
CREATE OR REPLACE FUNCTION trestle.publish(root oid, want_all_columns boolean) RETURNS text
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    t trestle.trandata;
    obstacle text;
BEGIN
    SELECT * INTO STRICT t FROM trestle.trandata WHERE relid = root;
    t.all_columns := want_all_columns OR (t.all_columns AND t.published);
    obstacle := trestle.obstacle(t.class, t.all_columns);
    IF t.published AND (obstacle IS NOT NULL OR t.since IS NULL) THEN
        EXECUTE format('ALTER PUBLICATION trestle DROP TABLE ONLY %s', root::regclass);
    END IF;
    IF obstacle IS NOT NULL THEN
        RETURN obstacle;
    END IF;
    PERFORM trestle.mend(root, t.all_columns);
    IF t.since IS NULL THEN
        -- Waits out the table's writers, so that no transaction is published in part.
        EXECUTE format('LOCK TABLE %s IN SHARE ROW EXCLUSIVE MODE', root::regclass);
        EXECUTE format('ALTER PUBLICATION trestle ADD TABLE ONLY %s', root::regclass);
        INSERT INTO trestle.members
        SELECT relid, membership, pg_current_wal_insert_lsn(),
               (SELECT sum(pg_relation_size(p.oid)) = 0 FROM trestle.parts(root) p), t.all_columns
        FROM trestle.trandata WHERE relid = root
        ON CONFLICT (relid) DO UPDATE
        SET membership = excluded.membership, since = excluded.since, from_first_row = false;
    END IF;
    UPDATE trestle.members SET all_columns = t.all_columns WHERE relid = root AND all_columns <> t.all_columns;
    RETURN NULL;
END
$$;

CREATE OR REPLACE FUNCTION trestle.unpublish(root oid) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    part pg_class;
BEGIN
    EXECUTE format('ALTER PUBLICATION trestle DROP TABLE ONLY %s', root::regclass);
    FOR part IN SELECT * FROM trestle.parts(root) LOOP
        DELETE FROM trestle.full_identities WHERE relid = part.oid;
        -- Another publication may have come to rely on the identity.
        IF FOUND AND part.relreplident = 'f' AND NOT EXISTS (
                SELECT FROM pg_publication_tables
                WHERE format('%I.%I', schemaname, tablename) IN (part.oid::regclass::text, root::regclass::text)) THEN
            EXECUTE format('ALTER TABLE ONLY %s REPLICA IDENTITY DEFAULT', part.oid::regclass);
        END IF;
        IF EXISTS (SELECT FROM pg_trigger WHERE tgrelid = part.oid AND tgname = 'trestle_truncate') THEN
            EXECUTE format('DROP TRIGGER trestle_truncate ON %s', part.oid::regclass);
        END IF;
    END LOOP;
END
$$;

-- Runs inside the application's DDL, and must never make it fail. A table that can't be mended leaves the publication,
-- so that its UPDATEs keep working; Extract then abends and names it.
CREATE OR REPLACE FUNCTION trestle.follow_ddl() RETURNS event_trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET lock_timeout = '5s'
SET client_min_messages = warning AS $$
DECLARE
    touched oid[];
    t record;
BEGIN
    IF current_setting('trestle.busy', true) = 'on' THEN
        RETURN;
    END IF;
    IF TG_EVENT = 'ddl_command_end' THEN
        touched := ARRAY(SELECT objid FROM pg_event_trigger_ddl_commands()
                         WHERE classid = 'pg_class'::regclass AND schema_name <> 'pg_temp');
        -- A change to a parent also reaches the tables that inherit from it.
        touched := ARRAY(
            WITH RECURSIVE reached(relid) AS (
                SELECT unnest(touched)
                UNION SELECT inhrelid FROM reached JOIN pg_inherits ON inhparent = reached.relid)
            SELECT relid FROM reached);
    ELSE
        FOR t IN SELECT objid FROM pg_event_trigger_dropped_objects() WHERE object_type = 'table' AND NOT is_temporary
        LOOP
            DELETE FROM trestle.members WHERE relid = t.objid;
            DELETE FROM trestle.full_identities WHERE relid = t.objid;
        END LOOP;
        -- A key goes with its index, or by cascade with a column. A dropped index no longer says whose it was.
        IF TG_TAG = 'DROP INDEX' THEN
            touched := ARRAY(SELECT oid FROM pg_class WHERE relreplident = 'i');
        ELSE
            touched := ARRAY(SELECT objid FROM pg_event_trigger_dropped_objects()
                             WHERE object_type = 'table column' AND NOT is_temporary);
        END IF;
    END IF;
    IF coalesce(cardinality(touched), 0) = 0 THEN
        RETURN;
    END IF;
    touched := ARRAY(SELECT coalesce(pg_partition_root(relid)::oid, relid) FROM unnest(touched) relid);
    PERFORM set_config('trestle.busy', 'on', true);
    FOR t IN
        SELECT d.relid, d.published, coalesce(w.all_columns, false) AS wide
        FROM trestle.trandata d,
        LATERAL (SELECT count(*) > 0 AS wanted, bool_or(all_columns) AS all_columns FROM trestle.wildcards
                 WHERE d.schema_name ~ schema_regex AND d.table_name ~ table_regex) w
        WHERE d.relid = ANY (touched) AND (d.published OR w.wanted)
    LOOP
        BEGIN
            IF t.published THEN
                PERFORM trestle.publish(t.relid, false);
            ELSIF NOT EXISTS (SELECT FROM trestle.members WHERE relid = t.relid) THEN
                PERFORM trestle.publish(t.relid, t.wide);
            END IF;
        EXCEPTION WHEN OTHERS THEN
            RAISE LOG 'Trestle could not keep % published: %', t.relid::regclass, SQLERRM;
            IF t.published THEN
                EXECUTE format('ALTER PUBLICATION trestle DROP TABLE ONLY %s', t.relid::regclass);
            END IF;
        END;
    END LOOP;
    PERFORM set_config('trestle.busy', 'off', true);
EXCEPTION WHEN OTHERS THEN
    RAISE LOG 'Trestle could not follow this DDL: %', SQLERRM;
END
$$;

-- Extract may log in as another role. Nothing here holds rows or secrets.
GRANT USAGE ON SCHEMA trestle TO PUBLIC;
GRANT SELECT ON trestle.wildcards, trestle.trandata TO PUBLIC;
REVOKE ALL ON FUNCTION trestle.mend, trestle.publish, trestle.unpublish, trestle.follow_ddl,
    trestle.partition_truncated FROM PUBLIC;
