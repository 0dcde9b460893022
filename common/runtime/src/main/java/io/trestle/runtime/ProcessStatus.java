package io.trestle.runtime;

/**
 * How a process stands.
 *
 * @param detail when running, what it is waiting for, a line each; when abended, why; otherwise empty
 */
public record ProcessStatus(State state, String detail) {
    public enum State {
        STARTING,
        RUNNING,
        STOPPED,
        ABENDED
    }

    public boolean isAlive() {
        return state == State.STARTING || state == State.RUNNING;
    }
}
