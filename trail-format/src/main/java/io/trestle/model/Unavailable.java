package io.trestle.model;

import org.jspecify.annotations.Nullable;

/** A database or peer that may come back by itself. A process waits and resumes from its checkpoint; a command fails. */
public final class Unavailable extends Abend {
    private static final long serialVersionUID = 1L;

    /** The message names what is being waited for and why, as in "database db1:5432/shop: connection refused". */
    public Unavailable(String code, String message, @Nullable Throwable cause) {
        super(code, message, "check that it is running and can be reached from this host.", cause);
    }
}
