package io.trestle.benchmark;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/** Builds one backlog and times each contender's way through it. */
final class Race {
    private record Entry(Contender contender, Drain drain) {}

    private final PrintWriter out;
    private final int repetitions;
    private final int patienceSeconds;
    private boolean warm;

    /** @param patienceSeconds a database's own replication is not run again if its first run takes longer */
    Race(PrintWriter out, int repetitions, int patienceSeconds) {
        this.patienceSeconds = patienceSeconds;
        this.out = out;
        this.repetitions = repetitions;
    }

    PrintWriter out() {
        return out;
    }

    int repetitions() {
        return repetitions;
    }

    /** @param afterRun sees each contender while it still runs, once its result is checked */
    Scoreboard run(Testbed testbed, Set<Contender> contenders, BiConsumer<Contender, Drain> afterRun) {
        out.println(testbed.describe());
        // Contenders alternate, so that a slow spell of the machine does not fall on one of them alone.
        List<Entry> entries = new ArrayList<>();
        for (int repetition = 1; repetition <= repetitions; repetition++) {
            for (Contender contender : contenders) {
                entries.add(new Entry(contender, enter(testbed, contender, entries.size() + 1)));
            }
        }
        Drain warmUp = !warm && testbed.contenders().contains(Contender.TRESTLE)
                ? testbed.enter(Contender.TRESTLE, entries.size() + 1)
                : null;
        long began = System.nanoTime();
        long made = testbed.buildBacklog();
        out.printf(Locale.ROOT, "%,d %s, made in %.0f s%n%n", made, testbed.unit(), (System.nanoTime() - began) / 1e9);
        if (contenders.contains(Contender.NATIVE)) {
            testbed.tuneNative(out);
        }
        if (warmUp != null) {
            warmUp(testbed, warmUp);
        }

        var scoreboard = new Scoreboard(out, made, testbed.unit());
        for (Entry entry : entries) {
            if (entry.contender() == Contender.NATIVE
                    && scoreboard.runs(Contender.NATIVE) == 1
                    && made / scoreboard.rate(Contender.NATIVE) > patienceSeconds) {
                continue;
            }
            if (entry.contender().needsTarget()) {
                testbed.reset();
            }
            try (Drain drain = entry.drain()) {
                drain.getReady();
                var cpu = new CpuMeter(testbed, drain);
                long start = System.nanoTime();
                drain.start();
                drain.run();
                double seconds = (System.nanoTime() - start) / 1e9;
                Map<String, Double> cpuSeconds = cpu.seconds();
                drain.check();
                scoreboard.add(entry.contender(), seconds, cpuSeconds);
                afterRun.accept(entry.contender(), drain);
            }
        }
        return scoreboard;
    }

    /** A host's first run of each program makes its class archive, and no timed run is to be that one. */
    private void warmUp(Testbed testbed, Drain drain) {
        testbed.reset();
        try (drain) {
            drain.getReady();
            drain.start();
            drain.awaitClassArchives();
            // The Collector may not have been there yet.
            drain.awaitClassArchives();
        }
        warm = true;
    }

    private static Drain enter(Testbed testbed, Contender contender, int number) {
        return switch (contender) {
            case ENCRYPTED -> new TrestleDrain(testbed, testbed.plan(number).encrypted(), testbed::checkTarget);
            case COMPRESSED -> new TrestleDrain(testbed, testbed.plan(number).compressed(), testbed::checkTarget);
            default -> testbed.enter(contender, number);
        };
    }
}
