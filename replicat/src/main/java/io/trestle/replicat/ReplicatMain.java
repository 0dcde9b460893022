package io.trestle.replicat;

import io.trestle.runtime.Group;
import io.trestle.trail.Checkpoint;

/** The Replicat program. Its arguments are the home and the group's name. */
public final class ReplicatMain {
    private ReplicatMain() {}

    public static void main(String[] args) {
        Group.main(args, Checkpoint.Kind.REPLICAT, group -> new Replicat(group).run());
    }
}
