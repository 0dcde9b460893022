package io.trestle.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.trestle.fixture.Database;
import io.trestle.fixture.InfoLine;
import io.trestle.fixture.PostgresServer;
import io.trestle.fixture.TrestleHome;
import io.trestle.fixture.Wait;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The first steps that a user types, word for word but for hosts and ports. */
class WalkThroughTest {
    @Test
    void fourFilesAndTwelveCommandsReplicate() {
        try (var db1 = PostgresServer.start();
                var db2 = PostgresServer.start();
                var home = TrestleHome.empty()) {
            Database source = shop(db1);
            Database target = shop(db2);
            home.parameters("mgr", "PORT " + home.managerPort(), "BINDADDRESS 127.0.0.1");
            home.parameters("ext1", """
                    EXTRACT ext1
                    SOURCEDB %s, USERID gg, PASSWORD secret
                    EXTTRAIL ./dirdat/lt
                    TABLE public.*;""".formatted(source.url()));
            home.parameters("pmp1", """
                    EXTRACT pmp1
                    RMTHOST 127.0.0.1, MGRPORT %d
                    RMTTRAIL ./dirdat/rt
                    PASSTHRU
                    TABLE public.*;""".formatted(home.managerPort()));
            home.parameters("rep1", """
                    REPLICAT rep1
                    TARGETDB %s, USERID gg, PASSWORD secret
                    MAP public.*, TARGET public.*;""".formatted(target.url()));

            String output = home.ggsci("""
                    CREATE SUBDIRS
                    START MANAGER
                    DBLOGIN SOURCEDB %s, USERID gg, PASSWORD secret
                    ADD TRANDATA public.*
                    REGISTER EXTRACT ext1
                    ADD EXTRACT ext1, TRANLOG, BEGIN NOW
                    ADD EXTTRAIL ./dirdat/lt, EXTRACT ext1
                    ADD EXTRACT pmp1, EXTTRAILSOURCE ./dirdat/lt
                    ADD RMTTRAIL ./dirdat/rt, EXTRACT pmp1
                    ADD REPLICAT rep1, EXTTRAIL ./dirdat/rt
                    START ER *
                    INFO ALL""".formatted(source.url()));
            source.execute(
                    "INSERT INTO orders VALUES (1, 'tea'), (2, 'café'), (3, 'milk')",
                    "UPDATE orders SET item = NULL WHERE id = 1",
                    "DELETE FROM orders WHERE id = 3");

            Wait.until(
                    () -> "the orders arrive" + home.diagnosis(),
                    Wait.PATIENCE,
                    () -> target.rows("SELECT * FROM orders ORDER BY id").equals(List.of("1|null", "2|café")));
            assertThat(output).containsPattern("REPLICAT +RUNNING +REP1 ").doesNotContain("secret");
            assertThat(home.infoAll())
                    .extracting(InfoLine::program, InfoLine::status, InfoLine::name)
                    .containsExactly(
                            tuple("MANAGER", "RUNNING", TrestleHome.MANAGER),
                            tuple("EXTRACT", "RUNNING", "EXT1"),
                            tuple("EXTRACT", "RUNNING", "PMP1"),
                            tuple("REPLICAT", "RUNNING", "REP1"));
            assertThat(home.processes()).hasSize(5);
            assertThat(List.of(home.eventLog(), home.report("ext1"), home.report("rep1")))
                    .allSatisfy(text -> assertThat(text).isNotEmpty().doesNotContain("secret"));
        }
    }

    private static Database shop(PostgresServer server) {
        Database shop = server.createDatabase("shop");
        shop.execute(
                "CREATE ROLE gg LOGIN SUPERUSER PASSWORD 'secret'",
                "CREATE TABLE orders (id int PRIMARY KEY, item text)");
        return shop;
    }
}
