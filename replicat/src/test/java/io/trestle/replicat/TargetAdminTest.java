package io.trestle.replicat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.trestle.database.target.CheckpointRow;
import io.trestle.database.target.TargetAdmin;
import io.trestle.model.TableName;
import io.trestle.params.TargetName;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class TargetAdminTest {
    private static final TargetName TABLE = TargetAdmin.DEFAULT_CHECKPOINT_TABLE;

    @Test
    void aCheckpointTableIsAddedListedAndDeleted() {
        try (Rig rig = Rig.create("CREATE TABLE t (n int)");
                TargetAdmin admin = rig.database().targetAdmin()) {
            assertThat(admin.checkpoints(TABLE)).isEmpty();
            assertThat(admin.addCheckpointTable(TABLE)).isTrue();
            assertThat(admin.addCheckpointTable(TABLE)).isFalse();
            rig.transaction(Source.table("t", "n int4").insert(1)).drain().stop();

            CheckpointRow row = admin.checkpoints(TABLE).orElseThrow().get(0);
            assertThat(row.position()).isEqualTo(rig.checkpoint().input().position());
            assertThat(row.commitMicros()).isPositive();
            assertThat(admin.deleteCheckpoint(TABLE, Rig.GROUP, UUID.randomUUID()))
                    .isFalse();
            assertThat(admin.deleteCheckpoint(TABLE, Rig.GROUP, row.position().trail()))
                    .isTrue();
            assertThat(admin.deleteCheckpointTable(TABLE)).isTrue();
            assertThat(admin.deleteCheckpointTable(TABLE)).isFalse();
        }
    }

    @Test
    void otherTablesAreFoundButNeverDropped() {
        try (Rig rig = Rig.create("CREATE TABLE t (n int); CREATE VIEW v AS TABLE t");
                TargetAdmin admin = rig.database().targetAdmin()) {
            assertThatThrownBy(() -> admin.deleteCheckpointTable(TargetName.parse("public.t")))
                    .hasMessageContaining("not one of Trestle's");
            assertThat(admin.requireTable(TargetName.parse("PUBLIC.T"))).isEqualTo(new TableName("public", "t"));
            assertThatThrownBy(() -> admin.requireTable(TargetName.parse("public.\"T\"")))
                    .hasMessageContaining("does not exist");
            assertThatThrownBy(() -> admin.requireTable(TargetName.parse("public.v")))
                    .hasMessageContaining("is a view");
        }
    }
}
