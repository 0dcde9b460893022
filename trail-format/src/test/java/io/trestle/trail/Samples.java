package io.trestle.trail;

import io.trestle.model.Column;
import io.trestle.model.DataKind;
import io.trestle.model.Event;
import io.trestle.model.Operation;
import io.trestle.model.Row;
import io.trestle.model.TableDefinition;
import io.trestle.model.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Numbered transactions, and a producer that resumes from what its trail holds as Extract does. */
final class Samples {
    static final TableDefinition ORDERS = table("orders");
    static final TableDefinition NOTES = table("notes");

    private Samples() {}

    static TableDefinition table(String name) {
        return new TableDefinition(
                new TableName("shop", name),
                "postgresql",
                List.of(
                        new Column("id", DataKind.INTEGER, "int4", true),
                        new Column("v", DataKind.TEXT, "text", false)));
    }

    static Event.Begin begin(int number) {
        return new Event.Begin("site", "0/" + number, 1_700_000_000_000_000L + number, "" + number, Map.of());
    }

    static Event.Change insert(TableDefinition table, int id, String value) {
        return new Event.Change(Operation.INSERT, table, null, Row.of("" + id, value));
    }

    static List<Event> transaction(int number) {
        return List.of(begin(number), insert(ORDERS, number, "order"), insert(NOTES, number, "note"), Event.End.COMMIT);
    }

    static List<Event> transactions(int from, int to) {
        List<Event> events = new ArrayList<>();
        for (int number = from; number < to; number++) {
            events.addAll(transaction(number));
        }
        return events;
    }

    static TrailWriter open(Disk disk, Trail trail, long rollBytes) {
        return TrailWriter.open(disk, trail, "EXT1", TrailPosition.START, rollBytes);
    }

    static void write(Trail trail, long rollBytes, List<Event> events) {
        try (TrailWriter writer = open(Disk.REAL, trail, rollBytes)) {
            BlockBuilder builder = new BlockBuilder(block -> writer.append(block, new byte[0]));
            events.forEach(builder::add);
            builder.flush();
            writer.sync();
        }
    }

    /** Writes transactions below {@code count}, two blocks each, publishing some halves and syncing every other. */
    static void produce(Disk disk, Trail trail, long rollBytes, int count, int[] acknowledged) {
        try (TrailWriter writer = open(disk, trail, rollBytes)) {
            byte[] done = writer.resumePoint().length == 0 ? new byte[1] : writer.resumePoint();
            if (done[0] < acknowledged[0]) {
                throw new AssertionError("acknowledged " + acknowledged[0] + " but the trail holds " + done[0]);
            }
            BlockBuilder builder = new BlockBuilder(block -> writer.append(block, done));
            if (writer.insideTransaction()) {
                builder.add(Event.End.ABANDON);
            }
            for (int number = done[0]; number < count; number++) {
                List<Event> events = transaction(number);
                events.subList(0, 2).forEach(builder::add);
                builder.flush();
                if (number % 3 == 0) {
                    writer.publish();
                }
                events.subList(2, 4).forEach(builder::add);
                done[0]++;
                builder.flush();
                writer.publish();
                if (number % 2 == 1) {
                    writer.sync();
                    acknowledged[0] = done[0];
                }
            }
        }
    }

    static List<Event> drain(TrailReader reader) {
        List<Event> events = new ArrayList<>();
        for (Event event = reader.next(); event != null; event = reader.next()) {
            events.add(event);
        }
        return events;
    }

    static List<Event> read(Trail trail, TrailPosition from) {
        try (TrailReader reader = new TrailReader(trail, from)) {
            return drain(reader);
        }
    }

    /** Adds whole transactions to {@code applied}, as Replicat would, and returns its new checkpoint. */
    static TrailPosition apply(Trail trail, TrailPosition checkpoint, List<Event> applied) {
        TrailPosition reached = checkpoint;
        try (TrailReader reader = new TrailReader(trail, checkpoint)) {
            List<Event> open = new ArrayList<>();
            for (Event event = reader.next(); event != null; event = reader.next()) {
                open.add(event);
                if (event == Event.End.COMMIT) {
                    applied.addAll(open);
                    reached = reader.position();
                }
                if (event instanceof Event.End) {
                    open.clear();
                }
            }
        }
        return reached;
    }
}
