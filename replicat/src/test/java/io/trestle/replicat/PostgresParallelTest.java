package io.trestle.replicat;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresParallelTest implements ParallelContract {
    @Override
    public Subject subject() {
        return new PostgresContractTest();
    }

    @Override
    public String[] caselessTable() {
        return new String[] {
            "CREATE COLLATION caseless (provider = icu, locale = 'und-u-ks-level1', deterministic = false)",
            "CREATE TABLE names (name text COLLATE caseless PRIMARY KEY)"
        };
    }

    @Override
    public String[] crossingTrigger() {
        return new String[] {
            "CREATE SEQUENCE counted", """
            CREATE FUNCTION add() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
              WHILE NEW.id = 1 AND NOT (SELECT is_called FROM counted) LOOP PERFORM pg_sleep(0.01); END LOOP;
              UPDATE total SET n = n + coalesce(current_setting('app.step', true)::int, 1);
              PERFORM nextval('counted');
              RETURN NEW;
            END $$""", "CREATE TRIGGER add AFTER INSERT ON t FOR EACH ROW EXECUTE FUNCTION add()"
        };
    }

    @Override
    public String sessionSettings() {
        return "SQLEXEC 'SET app.step = 10'\nSQLEXEC 'SET lock_timeout = 0'\n";
    }

    @Override
    public String checkpoints() {
        return "trestle_replicat.checkpoints";
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "APPLY_PARALLELISM 1\n"})
    void aBacklogThatWaitsForTheTargetGetsASecondConnectionUnasked(String parameter) {
        try (Rig rig = rig(
                "CREATE FUNCTION slow(id int) RETURNS bool LANGUAGE sql AS 'SELECT pg_sleep((id % 200 / 199) / 100.0) IS NOT NULL'",
                "CREATE TABLE users (id int PRIMARY KEY CHECK (slow(id)), u int UNIQUE)")) {
            rig.parameters(parameter + "GROUPTRANSOPS 5000\n" + rig.all());
            IntStream.range(0, 40_000).forEach(id -> rig.transaction(USERS.insert(id, id)));
            rig.drain();
            assertThat(rig.db.value("SELECT count(*), count(DISTINCT u) FROM users"))
                    .isEqualTo("40000|40000");
            assertThat(rig.command("STATS"))
                    .containsPattern(parameter.isEmpty() ? ": [1-9]\\d+ changes in .* 0 fallbacks" : ": 0 changes in");
        }
    }

    @Test
    void aBatchThatNeverGetsThroughIsWaitedForInTheOpen() {
        try (Rig rig =
                rig(TABLE, """
                CREATE FUNCTION meddle() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                  CREATE TRIGGER more BEFORE DELETE ON t FOR EACH ROW EXECUTE FUNCTION meddle();
                  RETURN NEW;
                END $$""", "CREATE TRIGGER meddle BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION meddle()")) {
            rig.parameters(FOUR + FIRING + rig.all())
                    .transaction(T.insert(1, "a"))
                    .launch();
            Rig.await(() -> rig.report().contains("APPLY-019"));
            rig.db.execute("DROP TRIGGER meddle ON t");
            assertThat(rig.drain().rows("t")).containsExactly("1|a");
        }
    }
}
