package io.trestle.demo;

import io.trestle.fixture.Database;
import io.trestle.fixture.FixtureException;
import io.trestle.fixture.Wait;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.CompletableFuture;

/** The demo's application: it moves money between accounts, a transaction per transfer, until closed. */
final class Bank implements AutoCloseable {
    static final String ACCOUNTS = "accounts";
    static final String TRANSFERS = "transfers";

    private static final int CUSTOMERS = 1000;
    private static final Duration THINK_TIME = Duration.ofMillis(2);

    private final CompletableFuture<Void> teller;
    private volatile boolean closing;

    Bank(Database database) {
        database.execute(
                "INSERT INTO accounts SELECT n, 'Customer ' || n, 1000 FROM generate_series(1, " + CUSTOMERS + ") n");
        teller = CompletableFuture.runAsync(() -> transferUntilClosed(database));
    }

    static void createTables(Database database) {
        database.execute("CREATE TABLE accounts (id int PRIMARY KEY, owner text, balance numeric(12, 2))", """
                CREATE TABLE transfers (id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
                  payer int REFERENCES accounts, payee int REFERENCES accounts,
                  amount numeric(12, 2), made timestamptz DEFAULT now())""");
    }

    private void transferUntilClosed(Database database) {
        var random = new Random();
        try (Connection connection = database.connect();
                PreparedStatement transfer = connection.prepareStatement("""
                        WITH t AS (INSERT INTO transfers (payer, payee, amount) VALUES (?, ?, ? / 100.0) RETURNING *)
                        UPDATE accounts a SET balance = balance + CASE a.id WHEN payee THEN amount ELSE -amount END
                        FROM t WHERE a.id IN (payer, payee)""")) {
            while (!closing) {
                int payer = random.nextInt(CUSTOMERS);
                transfer.setInt(1, 1 + payer);
                transfer.setInt(2, 1 + (payer + random.nextInt(1, CUSTOMERS)) % CUSTOMERS);
                transfer.setInt(3, random.nextInt(1, 10_000));
                transfer.executeUpdate();
                Wait.pause(THINK_TIME);
            }
        } catch (SQLException e) {
            throw new FixtureException("A transfer failed", e);
        }
    }

    @Override
    public void close() {
        closing = true;
        teller.join();
    }
}
