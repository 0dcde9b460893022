package io.trestle.replicat;

import io.trestle.database.target.CheckpointRow;
import io.trestle.database.target.Step;
import io.trestle.model.Event;
import io.trestle.model.Operation;
import io.trestle.replicat.conflict.ConflictCounts;
import io.trestle.replicat.conflict.Docket;
import io.trestle.replicat.fold.Folder;
import io.trestle.replicat.site.Crossroads;
import io.trestle.replicat.site.Way;
import io.trestle.runtime.Statistics;
import io.trestle.trail.TrailReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One target transaction: whole source transactions, or a single one that is applied piece by piece, or a part of one.
 * Its changes are either folded as they come, or kept as {@link Work} to be applied with care.
 */
final class Batch {
    private static final List<Operation> OPERATIONS = List.of(Operation.values());

    private record Tally(Statistics.Counter counter, Statistics.Incident incident) {}

    private final Folder.Mode mode;
    private final IdentityHashMap<Route, long[]> counts = new IdentityHashMap<>();
    private final Map<Tally, Long> incidents = new HashMap<>();
    private final @Nullable Arbitration arbitration;
    private final ConflictCounts conflicts = new ConflictCounts();
    private @Nullable Division division;
    private Folder[] folders;
    private @Nullable Docket docket;
    private List<Work> work = new ArrayList<>();
    private int transactions;
    private long changes;
    private long folded;
    private long inTurn;
    private long bytes;
    private long nanos;
    private long lastNanos;
    private long part;
    private @Nullable String sourcePosition;
    private @Nullable Transaction careFor;
    private Event.@Nullable Begin last;
    private @Nullable Way way;
    private Event.@Nullable Begin firstWritten;
    private Event.@Nullable Begin lastWritten;
    private TrailReader.@Nullable Bookmark end;

    Batch(Folder.Mode mode) {
        this(mode, null, null);
    }

    /**
     * @param arbitration if conflicts are looked for, in which case changes go into a {@link Docket}
     * @param division if it may go to a {@link Crew}
     */
    Batch(Folder.Mode mode, @Nullable Arbitration arbitration, @Nullable Division division) {
        this.arbitration = arbitration;
        this.mode = mode;
        this.division = division;
        folders = new Folder[division == null ? 1 : division.shares()];
        Arrays.setAll(folders, share -> new Folder(mode));
    }

    /** Notes a source transaction that it has changes of. All must have come by one way. */
    void from(Event.Begin begin, Way route) {
        way = route;
        firstWritten = firstWritten == null ? begin : firstWritten;
        lastWritten = begin;
    }

    /** Null while it has no changes. */
    @Nullable
    Way way() {
        return way;
    }

    /** The steps that mark a target transaction as this batch's, and move the checkpoint. */
    List<Step> opening(CheckpointRow from, CheckpointRow to, Crossroads crossroads) {
        return way == null || firstWritten == null || lastWritten == null
                ? List.of(new Step.Advance(from, to))
                : crossroads.opening(from, to, way, firstWritten, lastWritten);
    }

    /** @param sources the trail's change for each; needed only under a {@link Division} */
    void add(List<Route> routes, List<Event.Change> mapped, List<Event.Change> sources) {
        int[] shares = division == null ? null : division.divide(routes, mapped, sources);
        for (int i = 0; i < mapped.size(); i++) {
            add(routes.get(i), mapped.get(i), shares == null ? 0 : shares[i]);
        }
    }

    private void add(Route route, Event.Change change, int share) {
        if (arbitration == null) {
            folders[share].add(route.table(), change);
            inTurn += share == folders.length - 1 ? 1 : 0;
        } else {
            arbitration.add(docket(), route, change);
        }
        count(route, change.operation());
        changes++;
    }

    void add(List<Work> more) {
        work.addAll(more);
        changes += more.size();
        Work latest = more.get(more.size() - 1);
        careFor = latest instanceof Item item ? item.transaction() : (Transaction) latest;
    }

    @SuppressWarnings("EnumOrdinal") // The ordinal never leaves this class.
    void count(Route route, Operation operation) {
        counts.computeIfAbsent(route, unseen -> new long[OPERATIONS.size()])[operation.ordinal()]++;
    }

    void addCounts(Batch other) {
        other.counts.forEach((route, each) -> {
            long[] sums = counts.computeIfAbsent(route, unseen -> new long[each.length]);
            Arrays.setAll(sums, i -> sums[i] + each[i]);
        });
    }

    void count(Statistics.Counter counter, Statistics.Incident incident) {
        incidents.merge(new Tally(counter, incident), 1L, Long::sum);
    }

    void endTransaction(Event.Begin begin, TrailReader.Bookmark after, boolean begunEarlier) {
        endChanges(begunEarlier);
        transactions++;
        last = begin;
        sourcePosition = begin.position().isEmpty() ? sourcePosition : begin.position();
        end = after;
        if (division != null) {
            division.endTransaction(after.position());
        }
    }

    /** @param done how many of the transaction's changes lie before this point */
    void endPart(long done) {
        endChanges(true);
        part = done;
    }

    private void endChanges(boolean begunEarlier) {
        if (arbitration == null) {
            for (Folder folder : folders) {
                folder.endTransaction(begunEarlier);
            }
        } else {
            docket().end(begunEarlier);
        }
    }

    /** The steps for what was added since the last call. The batch lets go of their rows. */
    List<Step> takeSteps() {
        List<List<Step>> shares = takeShares();
        division = null;
        return shares.size() == 1
                ? shares.get(0)
                : shares.stream().flatMap(List::stream).toList();
    }

    /** The same, share by share. */
    List<List<Step>> takeShares() {
        List<List<Step>> shares = new ArrayList<>(folders.length);
        for (Folder folder : folders) {
            shares.add(folder.finish());
            folded += folder.folded();
        }
        folders = new Folder[] {new Folder(mode)};
        return shares;
    }

    /** It is for the Replicat's own connection. Call it before its first change. */
    void keepWhole() {
        division = null;
    }

    /** Null once any of it has gone to the Replicat's own connection. */
    @Nullable
    Division division() {
        return division;
    }

    /** How many of its changes are in its last share. */
    long changesInTurn() {
        return inTurn;
    }

    /** Notes more memory that its changes take. */
    void hold(long more) {
        bytes += more;
    }

    long bytes() {
        return division == null ? bytes : bytes + division.bytes();
    }

    /** Has the target do some of its work, and notes how long that takes. */
    void timed(Runnable applying) {
        long began = System.nanoTime();
        applying.run();
        lastNanos = System.nanoTime() - began;
        nanos += lastNanos;
    }

    long nanos() {
        return nanos;
    }

    /** Of the work that has committed it. */
    long lastNanos() {
        return lastNanos;
    }

    /** The same for what is yet to be judged. */
    Docket takeDocket() {
        Docket taken = docket().closed();
        docket = null;
        return taken;
    }

    private Docket docket() {
        if (docket == null) {
            docket = Objects.requireNonNull(arbitration).arbiter().docket(mode);
        }
        return docket;
    }

    ConflictCounts conflicts() {
        return conflicts;
    }

    /** The same for what is applied with care. */
    List<Work> takeWork() {
        List<Work> taken = work;
        work = new ArrayList<>();
        return taken;
    }

    /** Adds its changes to the statistics: call it once they are committed. */
    void publishCounts() {
        conflicts.publish();
        counts.forEach((route, each) -> {
            for (int i = 0; i < each.length; i++) {
                route.counter().add(OPERATIONS.get(i), each[i]);
            }
        });
        if (!incidents.isEmpty()) {
            incidents.forEach((tally, count) -> tally.counter().add(tally.incident(), count));
        }
    }

    /** How many of its changes were not applied as they stood. */
    long incidents() {
        long total = 0;
        for (long count : incidents.values()) {
            total += count;
        }
        return total;
    }

    /** The last transaction that it has taken work from; null unless it is applied with care. */
    @Nullable
    Transaction careFor() {
        return careFor;
    }

    Folder.Mode mode() {
        return mode;
    }

    int transactions() {
        return transactions;
    }

    long changes() {
        return changes;
    }

    /** How many MAPs' targets it has changes for. */
    int tables() {
        return counts.size();
    }

    long folded() {
        return folded;
    }

    /** 0 unless it ends inside a transaction. */
    long part() {
        return part;
    }

    /** Of its last transaction that came from the source's log; one that Extract made has none. */
    Optional<String> sourcePosition() {
        return Optional.ofNullable(sourcePosition);
    }

    Event.Begin last() {
        return Objects.requireNonNull(last);
    }

    TrailReader.Bookmark end() {
        return Objects.requireNonNull(end);
    }
}
