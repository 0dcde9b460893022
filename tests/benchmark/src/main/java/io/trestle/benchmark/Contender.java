package io.trestle.benchmark;

/** What can drain a backlog. */
enum Contender {
    NATIVE("The database's own replication"),
    TRESTLE("Trestle, whole chain"),
    DDL("Trestle with DDL on"),
    ENCRYPTED("Trestle with ENCRYPTTRAIL"),
    COMPRESSED("Trestle with COMPRESS"),
    EXTRACT("Trestle's Extract alone"),
    NEAR("Trestle over a link with no delay"),
    FAR("Trestle over a 50 ms round trip"),
    MAPPED("Trestle with COLMAP and FILTER"),
    COMPARECOLS("Trestle with conflict rules"),
    AUTORESOLVE("Trestle with AUTORESOLVE"),
    PGLOGICAL("pglogical, last_update_wins"),
    STATEMENT("The source's statement, run on the target"),
    DEBEZIUM("Debezium Embedded, capture alone"),
    DEBEZIUM_KAFKA("Debezium Embedded, feeding Kafka"),
    CMP("Sorted COPY piped into cmp"),
    COMPARE("Trestle's COMPARE"),
    DUMP("pg_dump piped into psql"),
    PGCOPYDB("pgcopydb clone"),
    SUBSCRIPTION("A subscription's own copy"),
    LOAD("Trestle's direct bulk load");

    final String title;

    Contender(String title) {
        this.title = title;
    }

    boolean needsTarget() {
        return this != EXTRACT && this != DEBEZIUM;
    }
}
