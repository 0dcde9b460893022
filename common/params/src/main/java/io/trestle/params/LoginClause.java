package io.trestle.params;

import io.trestle.model.Abend;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Gathers a login from one statement or several. No message quotes a word of it, since any could be a password. */
final class LoginClause {
    static final String EXAMPLE = "jdbc:postgresql://host:5432/database, USERID user, PASSWORD password";

    private @Nullable DatabaseAddress address;
    private @Nullable String user;
    private @Nullable String password;

    /** Reads a statement that starts with one of the clause's keywords. */
    void read(String keyword, Arguments arguments) {
        value(keyword, arguments);
        readOptions(arguments);
    }

    void readOptions(Arguments arguments) {
        for (String option = arguments.option(); option != null; option = arguments.option()) {
            value(option, arguments);
        }
    }

    Optional<DatabaseLogin> login() {
        DatabaseAddress database = address;
        String name = user;
        if (database == null && name != null && name.indexOf('@') > 0 && !name.endsWith("@")) {
            String service = name.substring(name.indexOf('@') + 1);
            database = isUrl(service) ? new DatabaseAddress.JdbcUrl(service) : new DatabaseAddress.Service(service);
            name = name.substring(0, name.indexOf('@'));
        }
        return database == null
                ? Optional.empty()
                : Optional.of(new DatabaseLogin(database, Optional.ofNullable(name), Optional.ofNullable(password)));
    }

    private void value(String keyword, Arguments arguments) {
        Cursor in = arguments.cursor();
        if (keyword.equals("PASSWORD")) {
            if (in.atRaw(Token.Kind.COMMA)) {
                throw Diagnostics.mistake("PASSWORD needs a password.", "put one that holds a comma in double quotes.");
            }
            password = in.word(keyword, "a password on the same line").value();
        } else if (keyword.equals("USERID")) {
            Token token = in.word(keyword, "a user name");
            String name = token.value();
            if (name.equals(token.text()) && name.split("@", 2)[0].contains("/")) {
                throw Diagnostics.mistake(
                        "USERID does not take user/password.", "write USERID user, PASSWORD password.");
            }
            user = name;
        } else {
            Token next = in.peek();
            if (next != null && (next.is("LIBFILE") || next.is("USERIDALIAS"))) {
                readOptions(arguments);
            }
            address = address(keyword, in.word(keyword, "a database"));
        }
    }

    private static DatabaseAddress address(String keyword, Token token) {
        String text = token.value();
        if (isUrl(text)) {
            return new DatabaseAddress.JdbcUrl("jdbc:" + text.substring(5));
        }
        if (text.isEmpty()
                || text.contains("://")
                || text.contains("=")
                || token.is("USERID")
                || token.is("PASSWORD")) {
            throw notAnAddress(keyword);
        }
        int at = text.lastIndexOf('@');
        if (at < 0) {
            return new DatabaseAddress.Service(text);
        }
        String database = text.substring(0, at);
        String host = text.substring(at + 1);
        OptionalInt port = OptionalInt.empty();
        int colon = host.lastIndexOf(':');
        if (colon > host.lastIndexOf(']')) {
            port = OptionalInt.of(Cursor.wholeNumber(host.substring(colon + 1)));
            host = host.substring(0, colon);
        }
        boolean bareIpv6 = host.contains(":") && !host.startsWith("[");
        boolean holdsPassword = database.contains("/") || database.contains(":");
        if (at == 0 || bareIpv6 || holdsPassword || port.orElse(1) < 1 || port.orElse(1) > Hosts.MAX_PORT) {
            throw notAnAddress(keyword);
        }
        return new DatabaseAddress.OnHost(database, Hosts.parse(host), port);
    }

    private static Abend notAnAddress(String keyword) {
        return Diagnostics.mistake(
                keyword + " needs a JDBC URL or db@host:port.",
                "for example jdbc:postgresql://host:5432/shop, shop@host:5432 or shop@[::1]:5432.");
    }

    private static boolean isUrl(String text) {
        return text.regionMatches(true, 0, "jdbc:", 0, 5);
    }
}
