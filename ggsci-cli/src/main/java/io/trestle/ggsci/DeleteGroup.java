package io.trestle.ggsci;

import io.trestle.model.Abend;
import java.util.Optional;

/** DELETE for groups. */
final class DeleteGroup {
    private DeleteGroup() {}

    static void delete(Session session, Request request) {
        Selection groups = Selection.of(session, request);
        if (groups.names().isEmpty()) {
            session.expectAnswer();
        } else if (!groups.wild() || session.confirmed(request, "Delete " + String.join(", ", groups.names()) + "?")) {
            groups.forEach(name -> Selection.whileStopped(session, name, () -> delete(session, name)));
        }
    }

    /** The slot goes first: a crash between the two steps leaves a group to delete again, and no forgotten slot. */
    private static void delete(Session session, String name) {
        String title = Selection.title(session, name);
        Registrations extract = new Registrations(session, name);
        Optional<Abend> left =
                title.startsWith("EXTRACT") && extract.mayReadLog() ? extract.release() : Optional.empty();
        session.groups().delete(name);
        session.process(name).delete();
        left.ifPresentOrElse(session::fail, () -> session.println("Deleted " + title + "."));
    }
}
