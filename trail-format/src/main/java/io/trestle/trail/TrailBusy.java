package io.trestle.trail;

import io.trestle.model.Abend;

/** Another writer holds the trail. */
public final class TrailBusy extends Abend {
    private static final long serialVersionUID = 1L;

    TrailBusy(Trail trail) {
        super(
                "TRAIL-005",
                "another process is writing trail " + trail.prefix() + ".",
                "a trail has one writer: stop the other, or choose another trail name.");
    }
}
