package io.trestle.ggsci;

import io.trestle.database.Database;
import io.trestle.database.SourceAdmin;
import io.trestle.database.Sql;
import io.trestle.model.Abend;
import io.trestle.params.DatabaseLogin;
import io.trestle.params.Secrets;
import io.trestle.params.TablePattern;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/** DBLOGIN and TRANDATA. A login is remembered and not held open, so one that sat idle can't have gone stale. */
final class DatabaseCommands {
    /** The SQLSTATEs of a server that wants a password. */
    private static final Set<String> PASSWORD_NEEDED = Set.of("08004", "28P01");

    private DatabaseCommands() {}

    static void login(Session session, Request request) {
        // After a failure, the next commands must not act on the database of an earlier login.
        session.setLogin(null);
        DatabaseLogin login = DatabaseLogin.parse(request.operands());
        if (login.password().equals(Optional.of(Secrets.MASK))) {
            // The command was recalled from the history.
            login = withPassword(login, Optional.empty());
        }
        try {
            connect(session, login);
        } catch (Abend refused) {
            if (login.password().isPresent()
                    || !(refused.getCause() instanceof SQLException cause)
                    || !PASSWORD_NEEDED.contains(String.valueOf(cause.getSQLState()))) {
                throw refused;
            }
            String password = session.operator()
                    .flatMap(operator -> operator.password("Password: "))
                    .orElseThrow(() -> refused);
            connect(session, withPassword(login, Optional.of(password)));
        }
    }

    static void addTrandata(Session session, Request request) {
        trandata(session, request, (source, tables) -> source.addTrandata(tables, request.has("ALLCOLS")));
    }

    static void infoTrandata(Session session, Request request) {
        trandata(session, request, SourceAdmin::infoTrandata);
    }

    static void deleteTrandata(Session session, Request request) {
        trandata(session, request, SourceAdmin::deleteTrandata);
    }

    static Database loggedIn(Session session) {
        return Database.of(session.login()
                .orElseThrow(() -> new Abend("GGSCI-070", "not logged in to a database.", "run DBLOGIN first.")));
    }

    private static void trandata(Session session, Request request, BiConsumer<SourceAdmin, TablePattern> action) {
        String name = request.operand().text();
        boolean schema = request.command().operand() == Command.Operand.SCHEMA && !name.endsWith(".*");
        TablePattern tables = TablePattern.parse(schema ? name + ".*" : name);
        try (SourceAdmin source = loggedIn(session).source(session::println)) {
            action.accept(source, tables);
        }
    }

    private static void connect(Session session, DatabaseLogin login) {
        Database database = Database.of(login);
        Sql.discard(database.connect());
        session.setLogin(login);
        session.println("Successfully logged into database " + database + ".");
    }

    private static DatabaseLogin withPassword(DatabaseLogin login, Optional<String> password) {
        return new DatabaseLogin(login.address(), login.user(), password);
    }
}
