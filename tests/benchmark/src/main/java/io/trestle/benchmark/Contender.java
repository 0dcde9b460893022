package io.trestle.benchmark;

/** What can drain the backlog. */
enum Contender {
    POSTGRES("PostgreSQL logical replication"),
    TRESTLE("Trestle, whole chain"),
    DEBEZIUM("Debezium Embedded, capture alone");

    final String title;

    Contender(String title) {
        this.title = title;
    }

    Drain enter(Testbed testbed, int repetition) {
        return switch (this) {
            case POSTGRES -> new SubscriptionDrain(testbed, repetition);
            case TRESTLE -> new TrestleDrain(testbed, repetition);
            case DEBEZIUM -> new DebeziumDrain(testbed, repetition);
        };
    }
}
