package io.trestle.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.trestle.fixture.Database;
import io.trestle.fixture.FixtureException;
import io.trestle.fixture.Wait;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Looks at a copy of pgbench's tables. Each pgbench transaction adds one amount to all four, so their sums differ in
 * any snapshot that shows a part of one. One thread calls {@link #look}.
 */
final class BalanceAuditor {
    private static final String SNAPSHOT = """
            SELECT count(*), coalesce(sum(delta), 0), (SELECT sum(abalance) FROM pgbench_accounts),
                   (SELECT sum(tbalance) FROM pgbench_tellers), (SELECT sum(bbalance) FROM pgbench_branches)
            FROM pgbench_history""";

    private final Database database;
    private final AtomicInteger looks = new AtomicInteger();
    private final AtomicInteger states = new AtomicInteger();
    private volatile long transactions;

    BalanceAuditor(Database database) {
        this.database = database;
    }

    void look() {
        Wait.pause(Duration.ofMillis(20));
        String[] seen;
        try {
            seen = database.value(SNAPSHOT).split("\\|");
        } catch (FixtureException e) {
            if (e.getCause() instanceof SQLException cause
                    && cause.getSQLState().matches("08...|57P0.")) {
                return; // The server is being restarted.
            }
            throw e;
        }
        long count = Long.parseLong(seen[0]);
        assertThat(new String[] {seen[2], seen[3], seen[4]})
                .as("accounts, tellers and branches after %d transactions", count)
                .containsOnly(seen[1]);
        assertThat(count).as("transactions visible").isGreaterThanOrEqualTo(transactions);
        if (count > transactions) {
            transactions = count;
            states.incrementAndGet();
        }
        looks.incrementAndGet();
    }

    int looks() {
        return looks.get();
    }

    /** How many looks found more transactions than the one before. */
    int states() {
        return states.get();
    }
}
