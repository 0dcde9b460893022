package io.trestle.replicat.parallel;

import static org.assertj.core.api.Assertions.assertThat;

import io.trestle.replicat.parallel.Width.Effort;
import org.junit.jupiter.api.Test;

class ReliefTest {
    private static final long SECOND = 1_000_000_000;
    private static final Effort SLOW_TARGET = new Effort(100_000, 5_000, SECOND / 10, 5 * SECOND);

    private final Relief relief = new Relief(0);

    private int after(Effort batch, long seconds) {
        relief.committed(batch, seconds * SECOND);
        return relief.width();
    }

    @Test
    void aSecondConnectionComesOnlyForALongBacklogThatWaitsForTheTarget() {
        assertThat(after(new Effort(100_000, 0, SECOND, 2 * SECOND), 1)).isEqualTo(1);
        assertThat(after(new Effort(100_000, 50_000, 0, 5 * SECOND), 2)).isEqualTo(1);
        assertThat(after(new Effort(10, 0, 0, 9 * SECOND), 3)).isEqualTo(1);
        assertThat(after(SLOW_TARGET, 4)).isEqualTo(2);
        assertThat(after(SLOW_TARGET, 5)).isEqualTo(2);
        relief.caughtUp();
        assertThat(relief.width()).isEqualTo(1);
    }

    @Test
    void itStaysAwayForAMinuteIfChangesWaitForEachOtherAndForGoodIfItIsRefused() {
        after(SLOW_TARGET, 0);
        assertThat(after(new Effort(100_000, 90_000, 0, 5 * SECOND), 1)).isEqualTo(1);
        assertThat(after(SLOW_TARGET, 60)).isEqualTo(1);
        assertThat(after(SLOW_TARGET, 61)).isEqualTo(2);
        relief.limit(1);
        assertThat(after(SLOW_TARGET, 999)).isEqualTo(1);
    }
}
