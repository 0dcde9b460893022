package io.trestle.database.postgres.source;

import io.trestle.model.TableName;
import io.trestle.params.TablePattern;
import org.jspecify.annotations.Nullable;

/**
 * How a source table stands.
 *
 * @param since the LSN since which it has been published without a break, or 0 if it is not
 * @param fromFirstRow whether it has been published since before it had any row
 * @param identityHolds whether its updates and deletes log enough to find the row
 * @param obstacle why it can't be published
 */
public record SourceTable(
        long relid,
        TableName name,
        boolean inPublication,
        long since,
        boolean fromFirstRow,
        boolean allColumnsLogged,
        boolean identityHolds,
        @Nullable String obstacle) {
    public boolean hasTrandata() {
        return since != 0;
    }

    /** The name as a command takes it. */
    public String spelled() {
        return spelled(name);
    }

    public static String spelled(TableName name) {
        String plain = name.toString();
        return plain.matches("[a-z_][a-z0-9_]*\\.[a-z_][a-z0-9_]*")
                ? plain
                : TablePattern.exactly(name).toString();
    }

    /** Why its changes would not arrive, and what to do; null if they would. */
    public @Nullable String problem() {
        if (obstacle != null) {
            return spelled() + " can't be captured: " + obstacle + ". Change that, or write TABLEEXCLUDE " + spelled();
        }
        if (!hasTrandata()) {
            return spelled()
                    + (inPublication ? " is in the publication, but not as Trestle put it there" : " is not published")
                    + ". Run ADD TRANDATA " + spelled();
        }
        return identityHolds ? null : "the key of " + spelled() + " is not logged. Run ADD TRANDATA " + spelled();
    }
}
