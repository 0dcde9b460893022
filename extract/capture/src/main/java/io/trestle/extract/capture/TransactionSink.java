package io.trestle.extract.capture;

import io.trestle.model.Event;
import io.trestle.model.Operation;
import io.trestle.model.Provenance;
import io.trestle.model.TableName;

/** Takes what a {@link Capture} reads. Any call may wait for a slow disk or network. */
public interface TransactionSink {
    /** Whether any output takes such changes; a capture need not decode the others. */
    boolean wants(TableName table, Operation operation);

    /**
     * @param commit where the commit is: an output that has come further already has this transaction
     * @param backlog whether more is waiting, so that throughput matters more than delay
     */
    void begin(Event.Begin begin, LogPosition commit, boolean backlog);

    /** The open transaction, which has had no change yet, is Trestle's own. */
    void replicated(Provenance mark);

    /**
     * After {@link #replicated}: whether no output takes any of that transaction's rows. Then one update or delete of
     * each table that has some is all that it needs of them.
     */
    default boolean ignoresRows() {
        return false;
    }

    void change(Event.Change change);

    /** In the open transaction, in order with its changes. */
    void notice(Event.Notice notice);

    /** @param after the position just past the commit */
    void commit(LogPosition after);

    /** The capture {@link Capture#awaitsAcknowledgement awaits an acknowledgement}. */
    default void hurry() {}

    /** No transaction is open, and the source has nothing more before this position. */
    void idle(LogPosition position);
}
