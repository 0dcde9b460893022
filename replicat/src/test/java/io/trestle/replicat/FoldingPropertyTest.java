package io.trestle.replicat;

import static io.trestle.replicat.Source.ABSENT;
import static io.trestle.replicat.Source.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.trestle.fixture.Database;
import io.trestle.fixture.PostgresServer;
import io.trestle.model.Event.Change;
import io.trestle.model.Operation;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Random histories on a few keys and values, most with one change that the target must refuse and that later changes
 * cover up. Replicat must end with the rows, and stop at the change, that {@link RowByRow} does.
 */
class FoldingPropertyTest {
    private static final int SEEDS = Integer.getInteger("seeds", 12);
    private static final String PLAIN = "CREATE TABLE t (id int PRIMARY KEY, u int, n int NOT NULL, doc text)";

    enum Table {
        PLAIN_KEY("int4", PLAIN),
        CHECKED("int4", PLAIN + "; ALTER TABLE t ADD CHECK (n >= 0), ADD CHECK (u <> n OR doc <> 'd0')"),
        NARROWER(
                "int4",
                "CREATE DOMAIN count AS int CHECK (VALUE >= 0); CREATE TYPE doc AS ENUM ('d0', 'd1');"
                        + "CREATE TABLE t (id bigint PRIMARY KEY, u int2, n count, doc doc)"),
        UNIQUE_VALUE("int4", PLAIN + "; ALTER TABLE t ADD UNIQUE (u)"),
        PARTLY_UNIQUE("int4", PLAIN + "; CREATE UNIQUE INDEX ON t ((u % 4)) WHERE n > 1"),
        DEFERRABLE("int4", PLAIN + "; ALTER TABLE t ADD UNIQUE (u) DEFERRABLE INITIALLY DEFERRED"),
        NUMERIC_KEY("numeric", PLAIN.replace("id int", "id numeric")),
        CITEXT_KEY("text", PLAIN.replace("id int", "id extensions.citext")),
        COLLATED_KEY("text", PLAIN.replace("id int", "id text COLLATE extensions.loose")),
        PARTITIONED(
                "int4",
                PLAIN + " PARTITION BY RANGE (id); CREATE TABLE t1 PARTITION OF t FOR VALUES FROM (0) TO (3);"
                        + "CREATE TABLE t2 PARTITION OF t (CHECK (n >= 0), UNIQUE (u)) FOR VALUES FROM (3) TO (7)"),
        OWN_COLUMNS(
                "int4",
                PLAIN + "; ALTER TABLE t ADD own int DEFAULT 0, ADD g int GENERATED ALWAYS AS (9 / (n + 1)) STORED"),
        TWO_SOURCES("int4", PLAIN),
        NO_INDEX("int4", PLAIN.replace("PRIMARY KEY", "")),
        KEYLESS("", PLAIN.replace("PRIMARY KEY", "")),
        KEYLESS_UNIQUE("", PLAIN.replace("PRIMARY KEY", "UNIQUE")),
        TRIGGER("int4", PLAIN + """
                ; CREATE FUNCTION audit() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT
                AS 'BEGIN INSERT INTO audit (what) VALUES (concat(TG_OP, OLD, NEW)); RETURN NULL; END';
                CREATE TRIGGER audit AFTER INSERT OR UPDATE OR DELETE ON t FOR EACH ROW EXECUTE FUNCTION audit();
                ALTER TABLE t ENABLE ALWAYS TRIGGER audit""");

        final String keyType;
        final String ddl;

        Table(String keyType, String ddl) {
            this.keyType = keyType;
            this.ddl = ddl;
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

    @ParameterizedTest
    @EnumSource
    void foldedApplyEqualsRowByRowApply(Table table) throws SQLException {
        Database db = PostgresServer.shared().createDatabase();
        db.execute(
                "CREATE SCHEMA extensions; CREATE EXTENSION citext SCHEMA extensions",
                "CREATE COLLATION extensions.loose (provider = icu, locale = 'und-u-ks-level2', deterministic = false)",
                "CREATE SCHEMA ref");
        long folded = 0;
        int refused = 0;
        try (Connection connection = db.connect()) {
            RowByRow reference = new RowByRow(connection);
            for (String schema : List.of("public", "ref")) {
                reference.run("SET search_path = " + schema + ", extensions; CREATE TABLE audit (n serial, what text);"
                        + table.ddl);
            }
            for (int seed = 0; seed < SEEDS; seed++) {
                History history = new History(table, new Random(seed * 1000L + table.ordinal()), reference);
                try (Rig rig = new Rig(db)) {
                    folded += check(history, rig.limits(seed % 4 == 3 ? Rig.CRAMPED : Rig.ROOMY), seed);
                }
                refused += history.refusal.isEmpty() ? 0 : 1;
            }
        }
        assertThat(refused).isBetween(1, SEEDS - 1);
        assertThat(folded > 0).isEqualTo(table.folds());
    }

    private static long check(History history, Rig rig, int seed) {
        history.transactions.forEach(rig::transaction);
        String outcome = rig.parameters("MAP public.*, TARGET public.t;").outcome();
        String context = "seed " + seed + ": " + history;
        assertThat(outcome.isEmpty()).as("%s%n%s", context, outcome).isEqualTo(history.refusal.isEmpty());
        assertThat(outcome).as(context).contains(history.refusal);
        assertThat(rig.applied()).as(context).isEqualTo(history.committed);
        String state = "SELECT ARRAY(SELECT t::text FROM %1$s.t ORDER BY t::text COLLATE \"C\"),"
                + " ARRAY(SELECT what FROM %1$s.audit ORDER BY n)";
        assertThat(rig.db.value(state.formatted("public"))).as(context).isEqualTo(rig.db.value(state.formatted("ref")));
        if (outcome.isEmpty() && history.table.needsNoRetry()) {
            assertThat(rig.effort().retries()).as(context).isZero();
        }
        return rig.effort().folded();
    }

    /** Makes itself up by trying changes on the reference, and then applies itself there. */
    private static final class History {
        final Table table;
        final List<List<Change>> transactions = new ArrayList<>();
        String refusal = "";
        int committed;

        private final Random random;
        private final RowByRow reference;
        private final Source source;
        private final Source second;
        private final List<Object[]> written = new ArrayList<>();
        private int faultsLeft;

        History(Table table, Random random, RowByRow reference) {
            this.table = table;
            this.random = random;
            this.reference = reference;
            String id = table.keyType.isEmpty() ? "id int4" : "id " + table.keyType + " key";
            source = Source.table("t", id, "u int4", "n int4", "doc text");
            second = Source.table("second", id, "u int8", "n int4", "doc text");
            faultsLeft = random.nextInt(3) > 0 ? 1 : 0;
            reference.run("TRUNCATE ref.t, public.t");
            for (int i = 0; i < 4; i++) {
                reference.apply(source.insert(values(key(), false)));
            }
            String columns = table == Table.OWN_COLUMNS ? "id, u, n, doc, own" : "id, u, n, doc";
            reference.run((table == Table.OWN_COLUMNS ? "UPDATE ref.t SET own = 1;" : "")
                    + "INSERT INTO public.t (" + columns + ") SELECT "
                    + columns.replace("doc", table == Table.NARROWER ? "doc::text::public.doc" : "doc")
                    + " FROM ref.t; TRUNCATE ref.audit, public.audit");
            reference.run("BEGIN");
            while (transactions.size() < 8) {
                makeTransaction();
            }
            reference.run("ROLLBACK");
            applyToReference();
        }

        private void makeTransaction() {
            List<Change> changes = new ArrayList<>();
            reference.run("SAVEPOINT whole");
            for (int size = 1 + random.nextInt(random.nextInt(4) == 0 ? 30 : 6); changes.size() < size; ) {
                String key = key();
                Change change = change(key, random.nextInt(4) == 0);
                reference.run("SAVEPOINT one");
                if (reference.apply(change)) {
                    changes.add(change);
                    continue;
                }
                reference.run("ROLLBACK TO one");
                if (fault(25)) {
                    changes.add(change);
                    changes.add(random.nextBoolean() ? change(key, false) : source.update(values(key, false)));
                    changes.removeIf(
                            made -> isKeyless() && made.before() == null && made.operation() == Operation.UPDATE);
                }
            }
            if (reference.run("SET CONSTRAINTS ALL IMMEDIATE; SET CONSTRAINTS ALL DEFERRED")) {
                transactions.add(changes);
                return;
            }
            reference.run("ROLLBACK TO whole");
            if (fault(4)) {
                transactions.add(changes);
            }
        }

        private boolean fault(int oneIn) {
            return faultsLeft > 0 && random.nextInt(oneIn) == 0 && faultsLeft-- > 0;
        }

        private Change change(String key, boolean risky) {
            Source from = table == Table.TWO_SOURCES && random.nextInt(4) == 0 ? second : source;
            Object[] old = isKeyless()
                    ? written.get(random.nextInt(written.size()))
                    : new Object[] {key, ABSENT, ABSENT, ABSENT};
            int dice = random.nextInt(20);
            if (dice < 5) {
                return from.insert(values(key, risky));
            } else if (dice < 9) {
                return from.delete(old);
            }
            boolean moves = dice < 11;
            Object[] now = values(moves ? key() : old[0], risky).clone();
            for (int column = 1; column < now.length; column++) {
                now[column] = random.nextInt(column == 1 ? 2 : 4) == 0 ? ABSENT : now[column];
            }
            return moves || isKeyless() ? from.change(row(old), row(now)) : from.update(now);
        }

        private boolean isKeyless() {
            return table.keyType.isEmpty();
        }

        private String key() {
            int key = random.nextInt(isKeyless() ? 3 : 8);
            boolean respelled = random.nextInt(4) == 0;
            return switch (table.keyType) {
                case "numeric" -> key + (respelled ? ".00" : ".0");
                case "text" -> (respelled ? "K" : "k") + key;
                default -> Integer.toString(key);
            };
        }

        private Object[] values(Object key, boolean risky) {
            int range = isKeyless() ? 2 : 8;
            Object[] values = {key, random.nextInt(range), random.nextInt(range / 2), "d" + random.nextInt(2)};
            if (risky) {
                Object[] risks = {null, 40_000, null, -1, null, "d9"};
                int risk = random.nextInt(risks.length);
                values[1 + risk / 2] = risks[risk];
            }
            written.add(values);
            return values;
        }

        private void applyToReference() {
            for (List<Change> transaction : transactions) {
                reference.run("BEGIN");
                for (Change change : transaction) {
                    if (!reference.apply(change)) {
                        reference.run("ROLLBACK");
                        String key = (change.before() != null ? change.before() : change.after()).text(0);
                        String from = change.table().name().table().equals("t") ? "" : " (from public.second)";
                        refusal = "the " + change.operation() + " on public.t" + from + " with key (id=" + key;
                        return;
                    }
                }
                if (!reference.run("COMMIT")) {
                    refusal = "deferrable constraint";
                    return;
                }
                committed++;
            }
        }

        @Override
        public String toString() {
            StringBuilder text = new StringBuilder();
            for (List<Change> transaction : transactions) {
                transaction.forEach(change ->
                        text.append("\n" + change.operation() + " " + change.before() + " " + change.after()));
                text.append("\nCOMMIT");
            }
            return text.toString();
        }
    }
}
