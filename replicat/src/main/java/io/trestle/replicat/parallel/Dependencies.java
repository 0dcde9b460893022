package io.trestle.replicat.parallel;

import io.trestle.database.target.TableKeys;
import io.trestle.database.target.TableKeys.Likeness;
import io.trestle.database.target.TableKeys.Part;
import io.trestle.database.target.TableKeys.Role;
import io.trestle.database.target.TargetTable;
import io.trestle.model.Event;
import io.trestle.model.Operation;
import io.trestle.replicat.parallel.Holds.Domain;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Tells, change by change, whether a batch may apply it at once, or must wait until the batches before it are
 * committed. It waits if it shares a key's value with one of those, or with a change of its own batch that waits. A
 * barrier waits, and so does all that follows it until it is committed. Not thread-safe.
 *
 * <p>Where the trail lacks the old value of a unique key, it may be any. To be bold is to assume that such values are
 * not handed on. If one is, the target refuses a change or keeps it waiting, and the batches are rolled back.
 */
public final class Dependencies {
    /** @param plain whether it is a unique key that depends on the source's columns alone */
    private record Bound(TableKeys.Key key, Domain own, Domain rival, boolean plain) {}

    /**
     * @param added for a table with no unique key, whose inserts have nothing to do with each other
     * @param unique the columns of its plain keys; none unless a row's hash tells it from all others
     */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Table(TableKeys keys, Domain rows, Domain added, List<Bound> others, int[] unique) {}

    private final Holds holds = new Holds();
    private final IdentityHashMap<TargetTable, Optional<Table>> tables = new IdentityHashMap<>();
    private final Map<Long, List<String>> shapes = new HashMap<>();
    private final Map<String, Domain> domains = new HashMap<>();
    private int open;
    private int barrier;
    private boolean bold;

    /** Call it before a batch is opened. It may cease to be bold only while none is uncommitted. */
    public void beBold(boolean wanted) {
        bold = wanted;
    }

    /** Opens the next batch, and gives the stamp by which it is known. */
    public int nextBatch() {
        open = holds.nextBatch();
        return open;
    }

    /** All batches before the one with this stamp are committed. */
    public void committedBefore(int stamp) {
        holds.committedBefore(stamp);
    }

    /** Gives memory back. No batch but the open one may be uncommitted. */
    public void rest() {
        holds.rest();
    }

    /** About how much memory the open batch has taken here. */
    public long bytesOfBatch() {
        return holds.granted() * Holders.BYTES;
    }

    /** No batch may be uncommitted. */
    public void forgetTables() {
        tables.clear();
        shapes.clear();
        domains.clear();
    }

    /** The next change of the open batch is a barrier. */
    public void bar() {
        barrier = open;
    }

    /**
     * Takes the next change of the open batch.
     *
     * @param independent whether the table's triggers are known not to mind the order of different rows
     */
    public boolean mustWait(TargetTable target, Event.Change change, boolean independent) {
        if (barrier == open) {
            return true;
        }
        Table table = tables.computeIfAbsent(target, this::bind).orElse(null);
        if (table == null || (table.keys.triggers() && !independent) || isBarrier(target, table, change)) {
            bar();
            return true;
        }
        if (holds.binds(barrier)) {
            holds.delay();
        }
        Images images = new Images(target, change);
        boolean insert = change.operation() == Operation.INSERT;
        long fingerprint = images.fingerprint(table.unique);
        boolean same = false;
        if (target.enforcesKey()) {
            long row = images.hash(table.keys.row(), insert, false);
            same = change.operation() == Operation.UPDATE
                    && fingerprint != Holds.UNKNOWN
                    && fingerprint == holds.fingerprint(table.rows, row);
            holds.ask(table.rows, table.rows, row);
        } else if (insert) {
            holds.ask(table.added, table.rows, KeyHash.ANY);
        } else {
            // The search for its row may come upon any other.
            holds.ask(table.rows, table.added, KeyHash.ANY);
            holds.ask(table.rows, table.rows, KeyHash.ANY);
        }
        for (Bound bound : table.others) {
            if (!(same && bound.plain)) {
                ask(bound, images, change.operation(), table.keys.locksParents());
            }
        }
        return holds.grant(fingerprint);
    }

    private void ask(Bound bound, Images images, Operation operation, boolean locksParents) {
        Role role = bound.key.role();
        boolean alters = operation != Operation.UPDATE || images.mayAlter(bound.key.parts());
        if (operation != Operation.DELETE && (alters || (role == Role.PARENT && locksParents))) {
            ask(bound, images, true);
        }
        if (operation != Operation.INSERT && alters && role == Role.UNIQUE) {
            ask(bound, images, false);
        }
    }

    private void ask(Bound bound, Images images, boolean after) {
        TableKeys.Key key = bound.key;
        if (!key.nullsEqual() && images.hasNull(key.parts(), after)) {
            return;
        }
        boolean leftToTarget = bold && bound.plain;
        if (leftToTarget && after) {
            holds.take(bound.own);
        } else if (leftToTarget) {
            holds.giveUp(bound.own);
        }
        if (!leftToTarget || images.change().table().oldValues()) {
            holds.ask(bound.own, bound.rival, images.hash(key.parts(), after, key.role() != Role.UNIQUE));
        }
    }

    /** The children of a parent that goes are unknown, and so is where its cascades lead. */
    private static boolean isBarrier(TargetTable target, Table table, Event.Change change) {
        Operation operation = change.operation();
        if (operation == Operation.TRUNCATE || operation == Operation.INSERT) {
            return operation == Operation.TRUNCATE;
        }
        Images images = new Images(target, change);
        for (Bound bound : table.others) {
            if (bound.key.role() == Role.PARENT
                    && (operation == Operation.DELETE || images.mayAlter(bound.key.parts()))) {
                return true;
            }
        }
        return operation == Operation.UPDATE && target.enforcesKey() && images.mayAlter(table.keys.row());
    }

    /**
     * Empty if each of its changes is a barrier. Deferred checks must see all earlier rows, and hashes say nothing where
     * another source finds or compares the same rows in another way.
     */
    private Optional<Table> bind(TargetTable target) {
        TableKeys keys = target.keys();
        if (keys == null || target.defersChecks()) {
            return Optional.empty();
        }
        List<String> shape = Stream.concat(
                        Stream.of(target.enforcesKey() + shapeOf(keys.row())),
                        keys.others().stream().map(key -> key.name() + key.role() + shapeOf(key.parts())))
                .toList();
        if (!shapes.computeIfAbsent(target.storage(), unseen -> shape).equals(shape)) {
            return Optional.empty();
        }
        List<Bound> others = keys.others().stream()
                .map(key -> new Bound(
                        key,
                        domain(key.role() + key.name()),
                        domain(rival(key.role()) + key.name()),
                        key.role() == Role.UNIQUE && key.parts().stream().allMatch(part -> part.index() >= 0)))
                .toList();
        boolean exact = keys.row().stream().allMatch(part -> part.likeness() == Likeness.EXACT);
        int[] unique = others.stream()
                .filter(bound -> bound.plain && exact)
                .flatMap(bound -> bound.key.parts().stream())
                .mapToInt(Part::index)
                .toArray();
        return Optional.of(
                new Table(keys, domain("rows" + target.storage()), domain("added" + target.storage()), others, unique));
    }

    private static String shapeOf(List<Part> parts) {
        return parts.stream()
                .map(part -> part.name() + part.likeness())
                .toList()
                .toString();
    }

    private static Role rival(Role role) {
        return role == Role.UNIQUE ? role : role == Role.PARENT ? Role.CHILD : Role.PARENT;
    }

    private Domain domain(String name) {
        long salt = KeyHash.mix(domains.size() + 1L);
        return domains.computeIfAbsent(name, unseen -> new Domain(salt));
    }
}
