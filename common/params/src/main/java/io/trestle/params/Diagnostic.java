package io.trestle.params;

/** An error, which keeps the process from starting, or a note for its report. Never holds a password. */
public record Diagnostic(Severity severity, Location location, String message) {
    public enum Severity {
        ERROR,
        NOTE
    }

    public boolean isError() {
        return severity == Severity.ERROR;
    }

    /** One line: {@code file:line:column: error: message}. */
    @Override
    public String toString() {
        return location + (isError() ? ": error: " : ": note: ") + message;
    }
}
