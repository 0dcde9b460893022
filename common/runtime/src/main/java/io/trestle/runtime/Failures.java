package io.trestle.runtime;

import io.trestle.model.Abend;

/** Puts any failure into words for an operator. */
public final class Failures {
    static final String INTERNAL = "PROC-999";

    private Failures() {}

    public static Abend explain(Throwable failure) {
        if (failure instanceof Abend abend) {
            return abend;
        }
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof OutOfMemoryError) {
                return new Abend(
                        "PROC-002",
                        "out of memory with a heap of " + (Runtime.getRuntime().maxMemory() >> 20) + " MB.",
                        "a row must fit in the heap about four times over. Set a larger -Xmx in TRESTLE_JAVA_OPTS,"
                                + " restart the Manager, and start the group again.");
            }
        }
        return new Abend(
                INTERNAL, "internal error: " + failure, "please report this, with the process's report file.", failure);
    }
}
