package io.trestle.benchmark;

/** The target runs the workload itself, with nothing to decode, send or look up: a floor for any replication by SQL. */
record StatementDrain(PostgresTestbed testbed, PostgresWorkload workload) implements Drain {
    @Override
    public void run() {
        workload.run(testbed.target(), testbed.changes());
    }

    @Override
    public void check() {
        testbed.checkTarget();
    }

    @Override
    public void close() {}
}
