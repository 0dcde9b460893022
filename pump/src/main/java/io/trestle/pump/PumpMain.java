package io.trestle.pump;

import io.trestle.runtime.Group;
import io.trestle.trail.Checkpoint;

/** The Pump's program. Its arguments are the home and the group's name. */
public final class PumpMain {
    private PumpMain() {}

    public static void main(String[] args) {
        Group.main(args, Checkpoint.Kind.PUMP, PumpMain::run);
    }

    static void run(Group group) {
        new Pump(group, group.readParameters().extract()).run();
    }
}
