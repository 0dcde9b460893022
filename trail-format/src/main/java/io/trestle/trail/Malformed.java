package io.trestle.trail;

/** Bytes that break their format. Whoever knows where they came from turns this into an abend or a refusal. */
public final class Malformed extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    public Malformed(String detail) {
        super(detail);
    }
}
