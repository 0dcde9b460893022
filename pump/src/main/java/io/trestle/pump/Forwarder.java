package io.trestle.pump;

import io.trestle.model.Operation;
import io.trestle.model.TableName;
import io.trestle.runtime.TrailOutput;
import io.trestle.trail.Block;
import io.trestle.trail.BlockFilter;
import io.trestle.trail.TrailPosition;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Passes blocks to one open output, less the changes that its TABLE statements leave out. Not thread-safe. */
final class Forwarder {
    private final TrailOutput output;
    private final Function<TableName, Set<Operation>> wanted;
    private final Map<Integer, Set<Operation>> kept = new HashMap<>();
    private final BlockFilter.Rule rule =
            (table, operation) -> kept.getOrDefault(table, Set.of()).contains(operation);
    private ResumePoint reached;

    Forwarder(TrailOutput output, Function<TableName, Set<Operation>> wanted, ResumePoint start) {
        this.output = output;
        this.wanted = wanted;
        reached = start;
    }

    /** The end of the last data block that was taken. */
    TrailPosition position() {
        return reached.input();
    }

    /** @param after where the input is read on from */
    void forward(Block block, TrailPosition after) {
        if (block.isDefinition()) {
            kept.put(block.tableId(), wanted.apply(block.definition().name()));
            // The writer puts a definition into a file only once a change needs it.
            output.append(block, reached.encode());
            return;
        }
        Block passed = block.isContinuation() ? (reached.passed() ? block : null) : BlockFilter.apply(block, rule);
        reached = new ResumePoint(after, passed != null);
        if (passed == null) {
            output.advance(reached.encode());
        } else {
            output.append(passed, reached.encode());
        }
    }
}
