package io.trestle.trail;

import java.util.Arrays;

/** Counts the changes of the data block being built, by table and operation. */
final class Summary {
    private static final int OPERATIONS = 4;

    private int[] tableIds = new int[8];
    private int[] counts = new int[8 * OPERATIONS];
    private int tables;

    /** Adds a table that is not in the block yet, and returns its slot. */
    int add(int tableId) {
        if (tables == tableIds.length) {
            tableIds = Arrays.copyOf(tableIds, 2 * tables);
            counts = Arrays.copyOf(counts, 2 * tables * OPERATIONS);
        }
        tableIds[tables] = tableId;
        return tables++;
    }

    /** Whether a slot that {@link #add} once gave for a table still belongs to it. */
    boolean holds(int slot, int tableId) {
        return slot < tables && tableIds[slot] == tableId;
    }

    void count(int slot, int recordType) {
        counts[slot * OPERATIONS + recordType - Records.INSERT]++;
    }

    /** The block's summary; counting starts afresh. */
    Encoder take() {
        Encoder out = new Encoder();
        for (int slot = 0; slot < tables; slot++) {
            out.varint(tableIds[slot]);
            for (int i = 0; i < OPERATIONS; i++) {
                out.varint(counts[slot * OPERATIONS + i]);
            }
        }
        Arrays.fill(counts, 0, tables * OPERATIONS, 0);
        tables = 0;
        return out;
    }
}
