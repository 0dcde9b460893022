package io.trestle.database.postgres.source;

import io.trestle.database.SourceAdmin;
import io.trestle.database.postgres.Lsn;
import io.trestle.trail.Checkpoint;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * What an Extract's checkpoint holds about its PostgreSQL source.
 *
 * @param position every commit before this LSN is in the trails; the slot is never confirmed past it
 * @param began the LSN of BEGIN NOW
 * @param accepted by table OID, the LSN up to which changes may be missing because the operator said so, or because
 *     the table was not selected then
 * @param selection the TABLE statements of the last run; empty before the first
 */
public record LogState(
        String system,
        long database,
        int timeline,
        String slot,
        long position,
        long began,
        Map<Long, Long> accepted,
        String selection) {
    static final String SYSTEM = "system";
    private static final String ACCEPTED = "accepted.";

    public static LogState parse(Map<String, String> log) {
        Map<Long, Long> accepted = new HashMap<>();
        log.forEach((key, value) -> {
            if (key.startsWith(ACCEPTED)) {
                accepted.put(Long.valueOf(key.substring(ACCEPTED.length())), Lsn.parse(value));
            }
        });
        return new LogState(
                entry(log, SYSTEM),
                Long.parseLong(entry(log, "database")),
                Integer.parseInt(entry(log, "timeline")),
                entry(log, SourceAdmin.REGISTRATION),
                Lsn.parse(entry(log, Checkpoint.Input.LOG_POSITION)),
                Lsn.parse(entry(log, "began")),
                accepted,
                entry(log, "selection"));
    }

    public Map<String, String> toMap() {
        Map<String, String> log = new HashMap<>();
        log.put(SYSTEM, system);
        log.put("database", Long.toString(database));
        log.put("timeline", Integer.toString(timeline));
        log.put(SourceAdmin.REGISTRATION, slot);
        log.put(Checkpoint.Input.LOG_POSITION, Lsn.format(position));
        log.put("began", Lsn.format(began));
        log.put("selection", selection);
        accepted.forEach((relid, lsn) -> log.put(ACCEPTED + relid, Lsn.format(lsn)));
        return log;
    }

    public LogState at(long lsn) {
        return new LogState(system, database, timeline, slot, lsn, began, accepted, selection);
    }

    public LogState selecting(String newSelection, Map<Long, Long> newAccepted) {
        return new LogState(system, database, timeline, slot, position, began, newAccepted, newSelection);
    }

    /** The LSN from which this Extract owes every change to a table. */
    public long owedFrom(long relid) {
        return Math.max(began, accepted.getOrDefault(relid, 0L));
    }

    private static String entry(Map<String, String> log, String key) {
        return Objects.requireNonNull(log.get(key), key);
    }
}
