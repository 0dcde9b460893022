package io.trestle.ggsci;

import io.trestle.database.Database;
import io.trestle.database.SourceAdmin;
import io.trestle.model.Abend;
import io.trestle.network.Identity;
import io.trestle.params.DatabaseLogin;
import io.trestle.params.FileKind;
import io.trestle.params.GroupName;
import io.trestle.params.ParameterFile;
import io.trestle.runtime.Groups;
import io.trestle.trail.Checkpoint;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** What a source holds for one Extract, such as a slot. One that is forgotten fills the source's disk. */
final class Registrations {
    /** The setting that keeps the home's id as it was at BEGIN NOW, since a home may get a new key pair. */
    private static final String HOME_ID = "HOMEID";

    private final Session session;
    private final String name;
    private final Optional<Checkpoint> group;

    Registrations(Session session, String name) {
        session.home().requireSubdirs();
        this.session = session;
        this.name = name;
        group = readable(session.groups(), name);
    }

    static void register(Session session, Request request) {
        Registrations extract = of(session, request);
        try (SourceAdmin source =
                extract.database("not logged in to a database.").source(session::println)) {
            source.register(extract.name, extract.homeId());
        }
    }

    static void unregister(Session session, Request request) {
        Registrations extract = of(session, request);
        Selection.whileStopped(session, extract.name, extract::unregister);
    }

    /** Empty if the group does not exist, or its checkpoint is damaged. */
    Optional<Checkpoint> group() {
        return group;
    }

    /** False for a Pump or a Replicat. A group with a damaged checkpoint may be either. */
    boolean mayReadLog() {
        return group.map(known -> known.kind() == Checkpoint.Kind.EXTRACT).orElse(true);
    }

    /** Holds the log from this moment. Returns the checkpoint's log state, and adds to its settings. */
    Map<String, String> beginNow(Map<String, String> settings) {
        Database database = database("the log can't be held from now for " + name + ", since no database is known.");
        try (SourceAdmin source = database.source(session::println)) {
            boolean moved = group.isPresent() && !source.isServerOf(log());
            settings.put(HOME_ID, homeId());
            settings.put(Groups.BEGIN, "NOW");
            Map<String, String> log = source.beginNow(name, homeId());
            if (moved) {
                session.warn(name + " read another server before. If that one still exists, " + slot()
                        + " keeps its log growing: DBLOGIN there and UNREGISTER EXTRACT " + name + ".");
            }
            return log;
        }
    }

    /**
     * Tries the DBLOGIN and then the parameter file's login, and returns the failure to report if something may be
     * left. The last one tried has the last word: a standby passes for the source, but lacks its slots.
     */
    Optional<Abend> release() {
        List<Supplier<Optional<DatabaseLogin>>> logins = List.of(session::login, this::loginInParameters);
        List<String> findings = new ArrayList<>();
        boolean absent = false;
        for (Supplier<Optional<DatabaseLogin>> login : logins) {
            try {
                Database database = login.get().map(Database::of).orElse(null);
                if (database == null) {
                    continue;
                }
                try (SourceAdmin source = database.source(session::println)) {
                    // A damaged checkpoint does not say which server it was, so only finding the slot settles it.
                    boolean elsewhere = group.isPresent() && !source.isServerOf(log());
                    if (!elsewhere && source.unregister(name, homeId())) {
                        return Optional.empty();
                    }
                    absent = group.isPresent() && !elsewhere;
                    findings.add(
                            elsewhere ? "Database " + database + " is on another server." : notRegistered(database));
                }
            } catch (Abend e) {
                absent = false;
                findings.add(e.code() + " " + e.getMessage());
            }
        }
        if (absent) {
            session.println(findings.get(findings.size() - 1));
            return Optional.empty();
        }
        return Optional.of(new Abend(
                "GGSCI-071",
                "EXTRACT " + name + " is deleted, but " + slot() + " IS LEFT on its source, which keeps its log"
                        + " until its disk is full.\n  "
                        + (findings.isEmpty()
                                ? "There is no DBLOGIN, and no login in its parameter file."
                                : String.join("\n  ", findings)),
                "DBLOGIN to the source, and run UNREGISTER EXTRACT " + name + "; or drop the slot there by hand."));
    }

    private void unregister() {
        Database database = database("not logged in to a database.");
        try (SourceAdmin source = database.source(session::println)) {
            boolean itsSource = group.isPresent() && source.isServerOf(log());
            if (source.unregister(name, homeId())) {
                if (itsSource) {
                    session.warn("EXTRACT " + name + " can no longer resume. DELETE it, or ALTER it with BEGIN NOW.");
                }
            } else if (group.isPresent() && !itsSource) {
                throw new Abend(
                        "GGSCI-072",
                        "database " + database + " is on another server than the source of " + name + ".",
                        "DBLOGIN to the source.");
            } else {
                session.println(notRegistered(database));
                source.registrations().forEach(other -> session.println("  Registered there: " + other));
            }
        }
    }

    private static Registrations of(Session session, Request request) {
        Registrations extract =
                new Registrations(session, GroupName.parse(request.operand().value()));
        if (!extract.mayReadLog()) {
            throw request.mistake(extract.name + " reads a trail, and no database holds its log for it.");
        }
        return extract;
    }

    private Database database(String otherwise) {
        return Database.of(session.login()
                .or(this::loginInParameters)
                .orElseThrow(() -> new Abend(
                        "GGSCI-070",
                        otherwise,
                        "run DBLOGIN first, or write SOURCEDB in "
                                + session.home().parameterFile(name) + ".")));
    }

    private Optional<DatabaseLogin> loginInParameters() {
        Path file = session.home().parameterFile(name);
        return Files.notExists(file)
                ? Optional.empty()
                : ParameterFile.read(session.home().root(), file, FileKind.EXTRACT)
                        .extract()
                        .login();
    }

    private String homeId() {
        return group.map(known -> known.settings().get(HOME_ID))
                .orElseGet(() -> Identity.of(session.home()).fingerprint().toString());
    }

    private Map<String, String> log() {
        return group.map(known -> known.input().log()).orElse(Map.of());
    }

    private String slot() {
        return Optional.ofNullable(log().get(SourceAdmin.REGISTRATION))
                .map(slot -> "slot " + slot)
                .orElse("any slot that it had");
    }

    private String notRegistered(Database database) {
        return "Extract " + name + " is not registered with database " + database + ".";
    }

    private static Optional<Checkpoint> readable(Groups groups, String name) {
        try {
            return groups.find(name);
        } catch (Abend damaged) {
            return Optional.empty();
        }
    }
}
