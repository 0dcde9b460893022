package io.trestle.replicat;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresParallelTest implements ParallelContract {
    /** Takes 10 ms for every 200th row. */
    private static final String SLOW = """
            CREATE FUNCTION slow(id int) RETURNS bool LANGUAGE sql
            AS 'SELECT pg_sleep((id % 200 / 199) / 100.0) IS NOT NULL'""";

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
        try (Rig rig = rig(SLOW, "CREATE TABLE users (id int PRIMARY KEY CHECK (slow(id)), u int UNIQUE)")) {
            rig.parameters(parameter + "GROUPTRANSOPS 5000\n" + rig.all());
            IntStream.range(0, 40_000).forEach(id -> rig.transaction(USERS.insert(id, id)));
            rig.drain();
            assertThat(rig.db.value("SELECT count(*), count(DISTINCT u) FROM users"))
                    .isEqualTo("40000|40000");
            assertThat(rig.command("STATS"))
                    .containsPattern(parameter.isEmpty() ? ": [1-9]\\d+ changes in .* 0 fallbacks" : ": 0 changes in");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"n int8 DEFAULT next_no()", "n counted", "n int8 GENERATED ALWAYS AS IDENTITY (CACHE 9)"})
    void rowsThatTheTargetNumbersKeepToOneConnectionUnasked(String column) {
        try (Rig rig = rig(
                SLOW,
                "CREATE SEQUENCE s CACHE 9",
                "CREATE FUNCTION next_no() RETURNS int8 LANGUAGE sql AS 'SELECT nextval(''public.s'')'",
                "CREATE DOMAIN counted int8 DEFAULT nextval('s')",
                "CREATE TABLE users (id int PRIMARY KEY CHECK (slow(id)), u int, " + column + ")")) {
            rig.parameters("GROUPTRANSOPS 5000\n" + rig.all());
            IntStream.range(0, 30_000).forEach(id -> rig.transaction(USERS.insert(id, id)));
            assertThat(rig.drain().db.count("users WHERE n = id + 1")).isEqualTo(30_000);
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
