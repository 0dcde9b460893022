package io.trestle.replicat;

import io.trestle.database.Database;
import io.trestle.database.target.Target;
import io.trestle.mapping.user.UserCode;
import io.trestle.model.Abend;
import io.trestle.params.MapStatement;
import io.trestle.params.ReplicatParameters;
import io.trestle.params.Settings;
import io.trestle.params.timing.Parallelism;
import io.trestle.replicat.parallel.Relief;
import io.trestle.replicat.parallel.Tuner;
import io.trestle.replicat.parallel.Width;
import io.trestle.runtime.Group;
import io.trestle.runtime.Groups;
import java.util.Locale;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Whether a Replicat is parallel or coordinated, and what INFO and STATS say of that. Outlives connections. */
final class Teamwork {
    /** What its crews have done. Thread-safe. */
    static final class Counts {
        private long batches;
        private long changes;
        private long waited;
        private long failures;

        synchronized void committed(Batch batch) {
            batches++;
            changes += batch.changes();
            waited += batch.changesInTurn();
        }

        synchronized void failed() {
            failures++;
        }

        synchronized boolean any() {
            return batches + failures > 0;
        }

        @Override
        public synchronized String toString() {
            return String.format(
                    Locale.ROOT,
                    "Over several connections since the start: %d changes in %d batches; %d waited for earlier ones;"
                            + " %d fallbacks to one connection.",
                    changes,
                    batches,
                    waited,
                    failures);
        }
    }

    private static final String TOPIC = "APPLY";

    private final Group group;
    private final Settings settings;
    private final Consumer<String> report;
    private final boolean coordinated;
    private final boolean parallel;
    private final NavigableSet<Integer> threads = new TreeSet<>();
    private final Counts counts = new Counts();

    Teamwork(Group group, ReplicatParameters parameters, Consumer<String> report) {
        this.group = group;
        this.report = report;
        settings = parameters.settings();
        String mostThreads = group.checkpoint().settings().get(Groups.COORDINATED);
        boolean tuned =
                settings.has(Parallelism.FIXED) || settings.has(Parallelism.LEAST) || settings.has(Parallelism.MOST);
        coordinated = mostThreads != null;
        parallel = !coordinated && (tuned || group.checkpoint().settings().containsKey(Groups.PARALLEL));
        if (coordinated && tuned) {
            report.accept("APPLY_PARALLELISM and its like have no effect: the group is COORDINATED.");
        }
        for (MapStatement map : parameters.maps()) {
            Parallelism.Threads named = map.settings().get(Parallelism.THREADS);
            if (mostThreads != null) {
                requireWithin(Integer.parseInt(mostThreads), named, map);
                threads.add(1);
                IntStream.rangeClosed(named.first(), named.last()).forEach(threads::add);
            } else if (map.settings().has(Parallelism.THREADS)) {
                report.accept("THREAD and THREADRANGE have no effect: the group is not COORDINATED.");
            }
        }
    }

    /** Says why there will be no crew, if one is asked for. */
    void forgo(String reason) {
        if (parallel || coordinated) {
            report.accept(
                    (parallel ? "parallel" : "coordinated") + " apply keeps to one connection, since " + reason + ".");
            group.daemon().show(TOPIC, "Applying over one connection, since " + reason);
        }
    }

    /** Those that are to commit on their own. */
    Set<Integer> threads(Target target) {
        return target.helpers() != null && threads.size() > 1 ? threads : Set.of();
    }

    /** Null if all is to go over the Replicat's own connection. */
    @Nullable
    Crew hire(Database database, Target target, UserCode userCode, Applier applier, Ledger ledger, Limits limits) {
        Target.Helpers helpers = target.helpers();
        if (helpers == null) {
            forgo("the target is not PostgreSQL, MySQL or MariaDB");
        } else if (applier.arbitration() != null) {
            forgo("conflicts are looked for");
        } else if (coordinated && threads.size() < 2) {
            forgo("no MAP names a second thread");
        } else if (parallel || coordinated || (target.helpersAreFree() && !applier.hasUserCode())) {
            Sessions sessions = new Sessions(database, helpers, userCode);
            Scheme scheme = coordinated
                    ? new ByThread(threads.last(), sessions, ledger, report)
                    : new InOrder(tuner(), sessions, this::showConnections, report);
            if (coordinated) {
                group.daemon().show(TOPIC, "Coordinated apply over " + threads.size() + " threads");
            }
            group.statistics().remark(() -> parallel || coordinated || counts.any() ? counts.toString() : "");
            return new Crew(scheme, sessions, ledger, applier.crossroads(), counts, 2 * limits.thinBytes());
        }
        return null;
    }

    private Width tuner() {
        if (!parallel) {
            return new Relief(System.nanoTime());
        }
        boolean fixed = settings.has(Parallelism.FIXED);
        int least = settings.get(fixed ? Parallelism.FIXED : Parallelism.LEAST);
        return new Tuner(least, fixed ? least : Math.max(least, settings.get(Parallelism.MOST)), System.nanoTime());
    }

    private void showConnections(int connections) {
        String line = "Parallel apply over " + connections + (connections == 1 ? " connection" : " connections");
        group.daemon().show(TOPIC, parallel || connections > 1 ? line : "");
    }

    private void requireWithin(int most, Parallelism.Threads named, MapStatement map) {
        if (named.last() > most) {
            throw new Abend(
                    "APPLY-031",
                    "the MAP at " + map.location() + " names thread " + named.last() + ", but MAXTHREADS is " + most
                            + ".",
                    "name a lower thread, or run ALTER REPLICAT "
                            + group.checkpoint().group() + ", MAXTHREADS " + named.last() + ".");
        }
    }
}
