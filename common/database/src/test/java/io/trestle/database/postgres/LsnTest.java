package io.trestle.database.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class LsnTest {
    @Test
    void aPositionIsWrittenAsTheServerWritesIt() {
        assertThat(Lsn.format(0x1_0000_00AFL)).isEqualTo("1/AF");
        for (String text : List.of("0/0", "0/16B3748", "A0/80000000", "FFFFFFFF/FFFFFFFF")) {
            assertThat(Lsn.format(Lsn.parse(text))).isEqualTo(text);
        }
    }
}
