package io.trestle.database.target;

import io.trestle.model.Abend;
import org.jspecify.annotations.Nullable;

/** The target refused some work. The message says why; the caller knows which change it was. */
public final class Rejected extends Abend {
    private static final long serialVersionUID = 1L;

    private final boolean passing;

    public Rejected(String code, String reason, String hint, @Nullable Throwable cause) {
        this(code, reason, hint, cause, false);
    }

    private Rejected(String code, String reason, String hint, @Nullable Throwable cause, boolean passing) {
        super(code, reason, hint, cause);
        this.passing = passing;
    }

    /** For a deadlock and the like, where the same work may well succeed when tried again. */
    public static Rejected passing(String reason, @Nullable Throwable cause) {
        return new Rejected("APPLY-019", reason, "", cause, true);
    }

    public boolean isPassing() {
        return passing;
    }
}
