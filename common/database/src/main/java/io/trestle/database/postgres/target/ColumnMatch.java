package io.trestle.database.postgres.target;

import io.trestle.database.postgres.target.Relation.Attribute;
import io.trestle.model.Abend;
import io.trestle.model.Column;
import io.trestle.model.DataKind;
import io.trestle.model.TableDefinition;
import java.util.ArrayList;
import java.util.List;

/** Gives each source column the target column of its name, or abends. */
final class ColumnMatch {
    private ColumnMatch() {}

    /** In the source's order, without the columns that it never sends. */
    static List<BoundColumn> of(TableDefinition source, Relation target, boolean unicode) {
        List<String> names = source.columns().stream().map(Column::name).toList();
        List<Attribute> unclaimed = new ArrayList<>(target.attributes());
        unclaimed.removeIf(attribute -> names.contains(attribute.name()));
        List<BoundColumn> bound = new ArrayList<>();
        for (int index = 0; index < names.size(); index++) {
            Column column = source.columns().get(index);
            String what = "column " + column.name() + " of " + source.name();
            List<Attribute> found = target.attributes().stream()
                    .filter(attribute -> attribute.name().equals(column.name()))
                    .toList();
            if (found.isEmpty()) {
                found = unclaimed.stream()
                        .filter(attribute -> attribute.name().equalsIgnoreCase(column.name()))
                        .toList();
                unclaimed.removeAll(found);
            }
            if (found.size() != 1) {
                throw new Abend(
                        "APPLY-004",
                        what + (found.isEmpty() ? " has no column" : " matches several columns") + " in target table "
                                + target.name() + ".",
                        "give the target table a column of that name, then START the Replicat.");
            }
            Attribute attribute = found.get(0);
            if (!column.logged() && !attribute.generated()) {
                throw new Abend(
                        "APPLY-005",
                        what + " is generated, so the source does not send it, and target table " + target.name()
                                + " does not generate it.",
                        "make it a generated column on the target too, then START the Replicat.");
            }
            if (column.kind() == DataKind.BINARY && !attribute.builtin().equals("bytea")) {
                throw new Abend(
                        "APPLY-006",
                        what + " holds bytes, but in target table " + target.name() + " it is " + attribute.declared()
                                + ".",
                        "change its type on the target to bytea, then START the Replicat.");
            }
            if (column.logged()) {
                bound.add(
                        BoundColumn.of(index, column, attribute, source.engine().equals("postgresql"), unicode));
            }
        }
        return bound;
    }
}
