package io.trestle.model;

import org.jspecify.annotations.Nullable;

/** A failure that an operator can act on: a stable code, the cause and the next step. Never holds a secret. */
public class Abend extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String code;
    private final String hint;

    public Abend(String code, String message, String hint) {
        this(code, message, hint, null);
    }

    public Abend(String code, String message, String hint, @Nullable Throwable cause) {
        super(message, cause);
        this.code = code;
        this.hint = hint;
    }

    /** An area and a number, such as {@code TRAIL-012}. */
    public String code() {
        return code;
    }

    public String hint() {
        return hint;
    }

    /** The text for a report or a terminal. */
    public String describe() {
        return code + " " + getMessage() + (hint.isEmpty() ? "" : "\nHint: " + hint);
    }
}
