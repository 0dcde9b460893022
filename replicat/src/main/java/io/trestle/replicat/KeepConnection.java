package io.trestle.replicat;

import com.zaxxer.hikari.SQLExceptionOverride;
import java.sql.SQLException;

/** Left to itself the pool drops a connection for some errors that only refuse one statement. */
final class KeepConnection implements SQLExceptionOverride {
    @java.lang.Override
    public SQLExceptionOverride.Override adjudicate(SQLException failure) {
        return SQLExceptionOverride.Override.DO_NOT_EVICT;
    }
}
