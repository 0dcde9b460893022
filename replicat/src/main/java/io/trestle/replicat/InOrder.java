package io.trestle.replicat;

import io.trestle.database.target.Step;
import io.trestle.database.target.TableKeys;
import io.trestle.database.target.Target;
import io.trestle.model.Event;
import io.trestle.params.Settings;
import io.trestle.params.timing.Parallelism;
import io.trestle.replicat.parallel.BatchSize;
import io.trestle.replicat.parallel.Dependencies;
import io.trestle.replicat.parallel.Width;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Parallel apply. Each batch is one target transaction, on a connection of its own. Those of its changes that depend on
 * no uncommitted one are applied at once, and the rest when it is the batch's turn to commit.
 */
final class InOrder implements Scheme {
    private static final int AT_ONCE = 0;
    private static final int IN_TURN = 1;

    /** After a failure, for which the handing on of a unique value may be to blame. */
    private static final Duration CAUTION = Duration.ofMinutes(5);

    /** @param ownOnly whether it keeps its batch on the Replicat's own connection */
    private record Traits(boolean barrier, boolean independent, boolean ownOnly) {}

    private final Width tuner;
    private final Sessions sessions;
    private final IntConsumer show;
    private final Consumer<String> report;
    private final Dependencies dependencies = new Dependencies();
    private final BatchSize size;
    private final IdentityHashMap<Route, Traits> traits = new IdentityHashMap<>();
    private int shown;
    private long processorNanos;
    private long boldFrom = System.nanoTime();

    /** @param show takes the number of connections whenever it changes */
    InOrder(Width tuner, Sessions sessions, IntConsumer show, Consumer<String> report) {
        this.tuner = tuner;
        this.sessions = sessions;
        this.show = show;
        this.report = report;
        size = tuner.batchSize();
        showWidth();
    }

    @Override
    public int width() {
        return tuner.width();
    }

    @Override
    public @Nullable Division divide(@Nullable Division oldest) {
        if (tuner.width() == 1) {
            return null;
        }
        dependencies.beBold(System.nanoTime() - boldFrom >= 0);
        Halves next = new Halves(dependencies.nextBatch());
        dependencies.committedBefore((oldest instanceof Halves earlier ? earlier : next).stamp);
        return next;
    }

    /** One connection that is not being measured works just as in any other Replicat. */
    @Override
    public long mostChanges() {
        return tuner.width() > 1 || tuner.isMeasuring(System.nanoTime()) ? size.changes() : Long.MAX_VALUE;
    }

    @Override
    public void committed(Batch batch, boolean backlog) {
        boolean divided = batch.division() != null;
        if (divided && backlog) {
            size.tookTurn(batch.lastNanos());
        }
        boolean grown = size.learn(batch.changes(), batch.tables(), batch.nanos());
        long now = System.nanoTime();
        long reading = backlog ? lap() : 0;
        if (!backlog) {
            tuner.caughtUp();
            processorNanos = 0;
        } else if ((grown && tuner.isMeasuring(now)) || batch.careFor() != null || divided != (tuner.width() > 1)) {
            tuner.restart();
        } else {
            long waited = divided ? batch.changesInTurn() : batch.folded();
            tuner.committed(new Width.Effort(batch.changes(), waited, reading, batch.nanos()), now);
        }
        showWidth();
    }

    /** Bold shares may also have failed on the Replicat's own connection. */
    @Override
    public void recovered() {
        boldFrom = System.nanoTime() + CAUTION.toNanos();
    }

    @Override
    public void failed() {
        recovered();
        tuner.failed(System.nanoTime());
        int limit = sessions.takeLimit();
        if (limit > 0) {
            tuner.limit(limit);
            report.accept("the target has refused a connection, so parallel apply keeps to " + limit + ".");
        }
        showWidth();
    }

    @Override
    public void idle() {
        dependencies.rest();
        tuner.caughtUp();
        showWidth();
    }

    @Override
    public void forgetTables() {
        dependencies.forgetTables();
        traits.clear();
    }

    /** The processor time of the thread that reads since the last call, which is about one batch's. */
    private long lap() {
        long before = processorNanos;
        processorNanos = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        return before == 0 ? 0 : processorNanos - before;
    }

    private void showWidth() {
        if (shown != tuner.width()) {
            shown = tuner.width();
            show.accept(shown);
        }
    }

    private Traits traitsOf(Route route) {
        Settings settings = route.map().map().settings();
        boolean independent = settings.get(Parallelism.INDEPENDENT_TRIGGERS);
        TableKeys keys = route.table().keys();
        if (!tuner.isAsked()) {
            return new Traits(settings.get(Parallelism.BARRIER), false, keys == null || keys.mindsSession());
        }
        if (keys != null && keys.triggers() && !independent) {
            report.accept("the changes to " + route.table().name() + " are not applied side by side, since its triggers"
                    + " may read or write anything. If they don't mind the order of different rows, write"
                    + " INDEPENDENTTRIGGERS.");
        }
        return new Traits(settings.get(Parallelism.BARRIER), independent, false);
    }

    private final class Halves implements Division {
        private final int stamp;
        private long bytes;
        private boolean ownOnly;

        Halves(int stamp) {
            this.stamp = stamp;
        }

        @Override
        public int shares() {
            return 2;
        }

        @Override
        public int[] divide(List<Route> routes, List<Event.Change> changes, List<Event.Change> sources) {
            int[] shares = new int[changes.size()];
            for (int i = 0; i < shares.length; i++) {
                Route route = routes.get(i);
                Traits its = traits.computeIfAbsent(route, InOrder.this::traitsOf);
                if (its.ownOnly && !ownOnly) {
                    ownOnly = true;
                    tuner.failed(System.nanoTime());
                }
                if (its.barrier || ownOnly) {
                    dependencies.bar();
                }
                shares[i] = dependencies.mustWait(route.table(), changes.get(i), its.independent) ? IN_TURN : AT_ONCE;
            }
            bytes = dependencies.bytesOfBatch();
            return shares;
        }

        @Override
        public long bytes() {
            return bytes;
        }

        @Override
        public boolean suits(Batch batch, boolean company) {
            return company && !ownOnly;
        }

        @Override
        public void runAhead(List<List<Step>> shares, Step.Advance advance, Target own) {
            if (!shares.get(AT_ONCE).isEmpty()) {
                List<Step> steps = new ArrayList<>();
                steps.add(new Step.Open(advance.from().group(), advance.mark()));
                steps.addAll(shares.get(AT_ONCE));
                own.apply(steps);
            }
        }
    }
}
