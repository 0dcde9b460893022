package io.trestle.replicat;

import io.trestle.database.cascade.Dependant;
import io.trestle.database.ddl.DdlSession;
import io.trestle.database.target.CheckpointRow;
import io.trestle.database.target.Rejected;
import io.trestle.database.target.Step;
import io.trestle.database.target.Target;
import io.trestle.database.target.TargetTable;
import io.trestle.mapping.user.SqlCalls;
import io.trestle.model.TableDefinition;
import io.trestle.params.TargetName;
import io.trestle.replicat.conflict.Arbiter;
import io.trestle.replicat.conflict.Docket;
import io.trestle.replicat.site.Crossroads;
import io.trestle.runtime.Floor;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/**
 * Has the target work on one batch, on a thread of its own, while the caller folds the next. Every method first waits
 * for that work and throws its failure, so the target is used by one thread at a time and the ledger by the caller's.
 * With a {@link Crew}, several batches may be on their way instead, and the same holds for all of them.
 */
final class Applier implements Binder, AutoCloseable {
    /**
     * What the target was last given.
     *
     * @param careFor the last of the transactions, if they were applied with care
     */
    record Attempt(int transactions, @Nullable Transaction careFor) {}

    private final Target target;
    private final Ledger ledger;
    private final Crossroads crossroads;
    private final ExecutorService thread = Executors.newSingleThreadExecutor(work -> {
        Thread applying = new Thread(work, "apply");
        applying.setDaemon(true);
        return applying;
    });
    private @Nullable Runnable ready;
    private @Nullable CompletableFuture<?> running;
    private @Nullable Runnable whenDone;
    private @Nullable Runnable onRollback;
    private Attempt attempt = new Attempt(0, null);
    private @Nullable Sifter sifter;
    private @Nullable Arbitration arbitration;
    private @Nullable Crew crew;
    private final @Nullable SqlCalls calls;
    private Trial.@Nullable Calls pending;
    private boolean open;
    private boolean failed;

    /** @param ready called once the target has shown that it takes work */
    Applier(Target target, Ledger ledger, Crossroads crossroads, @Nullable SqlCalls calls, Runnable ready) {
        this.calls = calls;
        this.target = target;
        this.ledger = ledger;
        this.crossroads = crossroads;
        this.ready = ready;
    }

    Crossroads crossroads() {
        return crossroads;
    }

    @Override
    public TableDefinition describe(TargetName name) {
        await();
        return target.admin().describe(name);
    }

    @Override
    public Optional<Dependant> dependant(TargetName name) {
        await();
        return Optional.ofNullable(target.dependant(name));
    }

    @Override
    public TargetTable bind(TableDefinition source, TargetName name) {
        await();
        return target.bind(source, name);
    }

    DdlSession ddl() {
        await();
        return target.ddl();
    }

    /** As it is committed. */
    CheckpointRow checkpoint() {
        await();
        return ledger.row();
    }

    /** Has something done if the open target transaction is not committed. */
    void ifRolledBack(Runnable action) {
        onRollback = action;
    }

    /** Has conflicts looked for. Call it before any batch is made. */
    void arbitrate(Arbiter arbiter) {
        arbitration = new Arbitration(arbiter);
    }

    @Nullable
    Arbitration arbitration() {
        return arbitration;
    }

    /** Call it before any batch is made. */
    void shareWith(@Nullable Crew given) {
        crew = given;
    }

    boolean hasUserCode() {
        return calls != null;
    }

    boolean needsSources() {
        return crew != null && crew.needsSources();
    }

    /** The next batch. */
    Batch batch(Retry retry) {
        return new Batch(retry.mode(), arbitration, crew == null || retry.isCareful() ? null : crew.divide());
    }

    /** Whether it is as large as a crew would have it. */
    boolean isFull(Batch batch) {
        return crew != null && crew.isFull(batch);
    }

    /** Whether the target is at work, and could begin another batch beside that. */
    boolean hasRoom() {
        return crew != null && running == null && crew.hasRoom();
    }

    /** Call it before a batch that holds {@link Work}. */
    void siftWith(Sifter given) {
        sifter = given;
    }

    /** @param inBackground false spares the handing over, for a caller that has nothing else to do */
    void commit(Batch batch, boolean inBackground) {
        if (crew != null && handOver(crew, batch, inBackground)) {
            return;
        }
        List<Step> work = batch.takeSteps();
        await();
        attempt = new Attempt(Math.max(1, batch.transactions()), batch.careFor());
        sift(batch);
        CheckpointRow reached = ledger.committing(batch);
        List<Step> steps = opened(batch, reached, work);
        open = false;
        whenDone = () -> {
            onRollback = null;
            ledger.committed(batch, reached);
            if (calls != null) {
                calls.committed();
            }
            if (crew != null) {
                crew.committedAlone(batch, inBackground);
            }
        };
        // The next batch's discards must wait until these are confirmed.
        Runnable committing = committing(steps, batch, reached);
        start(() -> batch.timed(committing), inBackground && batch.careFor() == null);
    }

    /** False if the batch is for the Replicat's own connection. */
    private boolean handOver(Crew others, Batch batch, boolean inBackground) {
        Division division = batch.division();
        if (division == null || open || batch.careFor() != null) {
            return false;
        }
        awaitOwn();
        if (!division.suits(batch, inBackground || isBusy())) {
            return false;
        }
        attempt = new Attempt(0, null);
        start(() -> others.commit(batch, division, inBackground), false);
        if (!inBackground) {
            await();
        }
        return true;
    }

    /** Applies a piece of a source transaction, and leaves the target's open. */
    void apply(Batch batch, boolean inBackground) {
        List<Step> work = batch.takeSteps();
        await();
        attempt = new Attempt(1, batch.careFor());
        if (batch.careFor() != null) {
            sift(batch);
        } else {
            List<Step> steps = open ? work : opened(batch, ledger.row(), work);
            open = true;
            start(applying(steps, batch), inBackground);
        }
    }

    private Runnable applying(List<Step> steps, Batch batch) {
        if (arbitration == null) {
            return () -> target.apply(steps);
        }
        Arbiter arbiter = arbitration.arbiter();
        Docket docket = batch.takeDocket();
        return () -> {
            target.apply(steps);
            arbiter.apply(docket, batch.conflicts());
        };
    }

    private Runnable committing(List<Step> steps, Batch batch, CheckpointRow reached) {
        if (arbitration == null) {
            return () -> target.commit(steps);
        }
        Arbiter arbiter = arbitration.arbiter();
        Runnable applying = applying(steps, batch);
        Floor raised = arbiter.floors().raised(ledger.row().position(), reached.position());
        return () -> {
            applying.run();
            arbiter.finish(raised, reached.changes() == 0);
            target.commit(List.of());
        };
    }

    /** Opens a target transaction for the caller to work in, unless one is open. Committing the batch ends it. */
    Trial open(Batch batch) {
        await();
        if (!open) {
            open = true;
            start(() -> target.apply(opened(batch, ledger.row(), List.of())), false);
        }
        Trial trial = new Trial(target, batch, pending, arbitration);
        pending = null;
        return trial;
    }

    /** In an open transaction, before a change's calls. */
    void savepoint() {
        start(target::savepoint, false);
    }

    /** Takes back what has been done since the {@link #savepoint}. */
    void undo() {
        start(target::undo, false);
    }

    /** The next work is one change, which shares the {@link #savepoint} with its calls. */
    void afterCalls(Trial.Calls made) {
        pending = made;
    }

    private void rolledBack() {
        if (onRollback != null) {
            onRollback.run();
            onRollback = null;
        }
        crossroads.rolledBack();
        open = false;
        pending = null;
        if (calls != null) {
            calls.rolledBack();
        }
    }

    private void sift(Batch batch) {
        List<Work> work = batch.takeWork();
        if (!work.isEmpty()) {
            Trial trial = open(batch);
            start(() -> Objects.requireNonNull(sifter).run(work, trial, batch), false);
        }
    }

    /** Whether the target is still at work. */
    boolean isBusy() {
        if (running != null && running.isDone()) {
            awaitOwn();
        }
        Crew others = crew;
        while (others != null && others.isOldestDone()) {
            start(others::collect, false);
        }
        return running != null || (others != null && others.isBusy());
    }

    void await() {
        awaitOwn();
        while (crew != null && crew.isBusy()) {
            awaitOldest();
        }
    }

    /** Waits for one batch, if any is on its way. */
    void awaitOldest() {
        if (crew != null && crew.isBusy()) {
            start(crew::collect, false);
        } else {
            awaitOwn();
        }
    }

    private void awaitOwn() {
        CompletableFuture<?> work = running;
        if (work != null) {
            running = null;
            start(() -> join(work), false);
        }
    }

    /** Whether some work has failed, so that none may follow before {@link #recover}. */
    boolean hasFailed() {
        return failed;
    }

    /** Undoes the pieces of a source transaction. */
    void rollback() {
        await();
        target.rollback();
        ledger.discards().rollback();
        rolledBack();
    }

    /** Undoes what the target has refused, and gives what that was. */
    Attempt recover() {
        failed = false;
        whenDone = null;
        target.rollback();
        ledger.rolledBack();
        rolledBack();
        // A twin's rows look just like drift, and the server's error has hidden what became of the checkpoint.
        try {
            target.apply(List.of(new Step.Advance(ledger.row(), ledger.row())));
        } catch (Rejected refusal) {
            if (!refusal.isPassing()) {
                throw Describe.failure("the checkpoint", refusal);
            }
        }
        target.rollback();
        if (crew != null) {
            crew.recovered();
        }
        return attempt;
    }

    /** Has tables bound afresh from now on. No target transaction may be open, unless DDL has just run in it. */
    void forgetTables() {
        if (arbitration != null) {
            arbitration.arbiter().forgetTables();
        }
        if (crew != null) {
            crew.forgetTables();
        }
        target.forgetTables();
    }

    /** There is nothing to apply now, and no target transaction is open. */
    void idle(boolean atEnd) {
        showReady();
        if (arbitration != null && arbitration.arbiter().isUntidy()) {
            failed = true;
            arbitration.arbiter().tidy(new Step.Advance(ledger.row(), ledger.row()));
            failed = false;
        }
        if (crew != null) {
            crew.idle();
        }
        ledger.idle(target, atEnd);
    }

    @Override
    public void close() {
        thread.shutdown();
        if (crew != null) {
            crew.close();
        }
        if (arbitration != null) {
            arbitration.arbiter().close();
        }
    }

    private List<Step> opened(Batch batch, CheckpointRow reached, List<Step> work) {
        List<Step> steps = new ArrayList<>(work.size() + 2);
        steps.addAll(batch.opening(ledger.row(), reached, crossroads));
        steps.addAll(work);
        return steps;
    }

    private void start(Runnable work, boolean inBackground) {
        if (inBackground) {
            running = CompletableFuture.runAsync(work, thread);
            return;
        }
        failed = true;
        work.run();
        failed = false;
        if (whenDone != null) {
            whenDone.run();
            whenDone = null;
        }
        showReady();
        ledger.saveIfDue();
    }

    private void showReady() {
        if (ready != null) {
            ready.run();
            ready = null;
        }
    }

    private static void join(CompletableFuture<?> work) {
        try {
            work.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        }
    }
}
