package io.trestle.replicat;

import java.util.List;

/** Target tables that differ in what folding must mind. */
enum TableKind {
    PLAIN_KEY("int4", plain()),
    CHECKED("int4", plain() + "; ALTER TABLE t ADD CHECK (n >= 0), ADD CHECK (u <> n OR doc <> 'd0')"),
    NARROWER(
            "int4",
            "CREATE DOMAIN count AS int CHECK (VALUE >= 0); CREATE TYPE doc AS ENUM ('d0', 'd1');"
                    + "CREATE TABLE t (id bigint PRIMARY KEY, u int2, n count, doc doc)"),
    UNIQUE_VALUE("int4", plain() + "; ALTER TABLE t ADD UNIQUE (u)"),
    PARTLY_UNIQUE("int4", plain() + "; CREATE UNIQUE INDEX ON t ((u % 4)) WHERE n > 1"),
    DEFERRABLE("int4", plain() + "; ALTER TABLE t ADD UNIQUE (u) DEFERRABLE INITIALLY DEFERRED"),
    NUMERIC_KEY("numeric", plain().replace("id int", "id numeric")),
    CITEXT_KEY("text", plain().replace("id int", "id extensions.citext")),
    COLLATED_KEY("text", plain().replace("id int", "id text COLLATE extensions.loose")),
    PARTITIONED(
            "int4",
            plain() + " PARTITION BY RANGE (id); CREATE TABLE t1 PARTITION OF t FOR VALUES FROM (0) TO (3);"
                    + "CREATE TABLE t2 PARTITION OF t (CHECK (n >= 0), UNIQUE (u)) FOR VALUES FROM (3) TO (5)"),
    OWN_COLUMNS(
            "int4",
            plain() + "; ALTER TABLE t ADD own int DEFAULT 0, ADD g int GENERATED ALWAYS AS (9 / (n + 1)) STORED"),
    TWO_SOURCES("int4", plain()),
    NO_INDEX("int4", plain().replace("PRIMARY KEY", "")),
    KEYLESS("", plain().replace("PRIMARY KEY", "")),
    KEYLESS_UNIQUE("", plain().replace("PRIMARY KEY", "UNIQUE")),
    TRIGGER("int4", plain() + """
                ; CREATE FUNCTION audit() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT
                AS 'BEGIN INSERT INTO audit (what) VALUES (concat(TG_OP, OLD, NEW)); RETURN NULL; END';
                CREATE TRIGGER audit AFTER INSERT OR UPDATE OR DELETE ON t FOR EACH ROW EXECUTE FUNCTION audit();
                ALTER TABLE t ENABLE ALWAYS TRIGGER audit""");

    final String keyType;
    final String ddl;

    TableKind(String keyType, String ddl) {
        this.keyType = keyType;
        this.ddl = ddl;
    }

    private static String plain() {
        return "CREATE TABLE t (id int PRIMARY KEY, u int, n int NOT NULL, doc text)";
    }

    boolean competes() {
        return List.of(UNIQUE_VALUE, PARTLY_UNIQUE, PARTITIONED, KEYLESS_UNIQUE).contains(this);
    }

    boolean folds() {
        return !List.of(NO_INDEX, KEYLESS, KEYLESS_UNIQUE, TRIGGER).contains(this);
    }

    /** Whether a history that the target takes never has to be tried twice. */
    boolean needsNoRetry() {
        return !List.of(UNIQUE_VALUE, PARTLY_UNIQUE, PARTITIONED, NUMERIC_KEY, CITEXT_KEY, COLLATED_KEY)
                .contains(this);
    }
}
