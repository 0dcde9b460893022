package io.trestle.replicat.parallel;

/** Decides over how many connections a backlog is applied. Times are in nanoseconds. */
public interface Width {
    /**
     * What a committed batch has taken.
     *
     * @param waited how many of its changes have waited for earlier batches; on one connection, how many were folded
     *     into earlier changes, and so would have
     * @param reading the processor time that it took to read and fold
     * @param work how long it has kept its connection at work
     */
    record Effort(long changes, long waited, long reading, long work) {}

    int width();

    /** Whether a parameter or a command has asked for several connections. */
    boolean isAsked();

    /** Whether one connection's batches must be as short as those of several, to compare them. */
    boolean isMeasuring(long now);

    /** Of a batch that is part of a backlog, and was applied over as many connections as are wanted now. */
    void committed(Effort batch, long now);

    /** What has been measured so far says nothing. */
    void restart();

    /** The backlog has run out. */
    default void caughtUp() {
        restart();
    }

    /** The connections in use have got in each other's way. */
    void failed(long now);

    /** The target takes no more connections than this. */
    void limit(int connections);

    /** For its batches. */
    BatchSize batchSize();
}
