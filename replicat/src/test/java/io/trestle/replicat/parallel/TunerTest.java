package io.trestle.replicat.parallel;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;

class TunerTest {
    private static final long TICK = 250_000_000;
    private static final int HOUR = 4 * 3600;

    private final Tuner tuner = new Tuner(1, 16, 0);
    private long now;

    /** Commits a batch at each tick, and gives for how many ticks each number of connections was in use. */
    private Map<Integer, Integer> run(double busy, IntToDoubleFunction speedUp) {
        Map<Integer, Integer> ticks = new TreeMap<>();
        for (int i = 0; i < HOUR; i++) {
            int width = tuner.width();
            ticks.merge(width, 1, Integer::sum);
            now += TICK;
            tuner.committed(
                    new Width.Effort((long) (1000 * speedUp.applyAsDouble(width)), 0, 0, (long) (busy * TICK * width)),
                    now);
        }
        return ticks;
    }

    @Test
    void itGrowsAsFarAsThatPaysAndShrinksWhenItNoLongerDoes() {
        assertThat(run(1, width -> Math.min(width, 8)).get(8)).isGreaterThan(HOUR * 97 / 100);
        run(1, width -> 1);
        assertThat(run(1, width -> 1).get(1)).isGreaterThan(HOUR * 98 / 100);
    }

    @Test
    void itKeepsOneConnectionWhereMoreGainLittle() {
        assertThat(run(1, width -> width == 1 ? 1 : 1.1).get(1)).isGreaterThan(HOUR * 98 / 100);
    }

    @Test
    void itLeavesAFastConnectionAloneAtFirst() {
        while (tuner.width() == 1) {
            now += TICK;
            tuner.committed(new Width.Effort(50_000, 0, 0, TICK), now);
        }
        assertThat(now / 1e9).isBetween(20.0, 30.0);
    }

    @Test
    void itTriesNothingWhileTheTargetWaitsForWork() {
        assertThat(run(0.4, width -> width)).containsOnlyKeys(1);
    }

    @Test
    void itKeepsToWhatTheTargetAllows() {
        tuner.limit(3);
        assertThat(run(1, width -> width)).containsOnlyKeys(1, 3);
    }
}
