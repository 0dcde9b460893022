package io.trestle.replicat;

import io.trestle.database.target.CheckpointRow;
import io.trestle.database.target.Step;
import io.trestle.database.target.Target;
import io.trestle.database.target.ThreadRecord;
import io.trestle.model.Event;
import io.trestle.replicat.site.Way;
import io.trestle.trail.TrailPosition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Coordinated apply. The threads commit their shares of a batch on their own, each with its row among the
 * {@link ThreadRows}, and then the group's checkpoint moves. The first transaction that holds a barrier commits with
 * that, whole, and so does the rest of its batch.
 */
final class ByThread implements Scheme {
    /** Fewer changes are committed sooner as one transaction. */
    private static final int WORTH_THREADS = 100;

    private final int highest;
    private final Sessions sessions;
    private final Ledger ledger;
    private final ThreadRows rows;
    private final Assignments assignments;
    private boolean unsure;

    ByThread(int highest, Sessions sessions, Ledger ledger, Consumer<String> report) {
        this.highest = highest;
        this.sessions = sessions;
        this.ledger = ledger;
        rows = ledger.threads();
        assignments = new Assignments(report);
    }

    @Override
    public boolean needsSources() {
        return true;
    }

    @Override
    public int width() {
        return 1;
    }

    /** A thread's row is all that tells what it has applied, so it stands until the checkpoint has passed it. */
    @Override
    public @Nullable Division divide(@Nullable Division oldest) {
        return rows.areAheadOf(ledger.row()) ? null : new Round();
    }

    @Override
    public void rolledBack() {
        unsure = true;
    }

    @Override
    public void recovered() {
        if (unsure) {
            rows.claim(ledger.row());
            unsure = false;
        }
    }

    @Override
    public void forgetTables() {
        assignments.forget();
    }

    /** Thread n has share n - 1. */
    private final class Round implements Division {
        private final Map<Integer, Set<Assignments.Rule>> used = new TreeMap<>();
        private @Nullable TrailPosition end;
        private boolean barred;

        @Override
        public int shares() {
            return highest + 1;
        }

        @Override
        public int[] divide(List<Route> routes, List<Event.Change> changes, List<Event.Change> sources) {
            int[] shares = new int[changes.size()];
            Assignments.Rule[] rules = new Assignments.Rule[shares.length];
            for (int i = 0; i < shares.length && !barred; i++) {
                rules[i] = assignments.ruleOf(routes.get(i), changes.get(i), sources.get(i));
                shares[i] = rules[i].threadOf(routes.get(i), changes.get(i), sources.get(i)) - 1;
                barred = shares[i] < 0;
            }
            for (int i = 0; i < shares.length; i++) {
                if (barred) {
                    shares[i] = highest;
                } else {
                    used.computeIfAbsent(shares[i] + 1, unseen -> Collections.newSetFromMap(new IdentityHashMap<>()))
                            .add(rules[i]);
                }
            }
            return shares;
        }

        @Override
        public void endTransaction(TrailPosition after) {
            end = barred ? end : after;
        }

        /** What has passed another site must commit with the note of how far its route has come. */
        @Override
        public boolean suits(Batch batch, boolean company) {
            Way way = batch.way();
            return used.size() > 1 && (company || batch.changes() >= WORTH_THREADS) && way != null && way.isDirect();
        }

        @Override
        public void runAhead(List<List<Step>> shares, Step.Advance advance, Target own) {
            CheckpointRow from = advance.from();
            TrailPosition to =
                    barred ? Objects.requireNonNull(end) : advance.to().position();
            long changes = barred ? 0 : advance.to().changes();
            List<CompletableFuture<Void>> threads = new ArrayList<>();
            used.forEach((thread, rules) -> {
                List<String> lines = rules.stream()
                        .map(rule -> ThreadRows.line(rule.route(), rule.spread(), thread - rule.first()))
                        .distinct()
                        .toList();
                ThreadRecord was = rows.of(thread);
                ThreadRecord now =
                        new ThreadRecord(from.group(), thread, was.token(), from.position(), to, changes, lines);
                List<Step> steps = new ArrayList<>();
                steps.add(new Step.Advance(was.row(), now.row(), advance.mark()));
                steps.addAll(shares.get(thread - 1));
                threads.add(sessions.start(session -> {
                    session.commit(steps);
                    rows.moved(now);
                }));
            });
            try {
                CompletableFuture.allOf(threads.toArray(CompletableFuture<?>[]::new))
                        .join();
            } catch (CompletionException e) {
                throw e.getCause() instanceof RuntimeException failure ? failure : e;
            }
        }
    }
}
