package io.trestle.replicat.fold;

import io.trestle.model.Row;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The last change to each key, by the key's bytes. The table holds numbers, not references: the collector then keeps the
 * changes in the order in which they came, and reading them in that order is far quicker than all over the heap.
 */
final class KeyIndex {
    private final int[] key;
    private final List<Net> nets = new ArrayList<>();

    /** A key's hash above its place in the list, counted from 1; or 0. */
    private long[] entries = new long[8];

    KeyIndex(int[] key) {
        this.key = key;
    }

    /** Where the key of this change is, or belongs. Good until the next {@link #set}. */
    int find(Net net) {
        net.hash = hash(net);
        int mask = entries.length - 1;
        int at = net.hash & mask;
        for (long entry = entries[at]; entry != 0; entry = entries[at]) {
            if (hashOf(entry) == net.hash && sameKey(net, nets.get((int) entry - 1))) {
                break;
            }
            at = (at + 1) & mask;
        }
        return at;
    }

    @Nullable
    Net get(int at) {
        return entries[at] == 0 ? null : nets.get((int) entries[at] - 1);
    }

    void set(int at, Net net) {
        if (entries[at] != 0) {
            nets.set((int) entries[at] - 1, net);
            return;
        }
        nets.add(net);
        entries[at] = (long) net.hash << Integer.SIZE | nets.size();
        if (2 * nets.size() > entries.length) {
            grow();
        }
    }

    private void grow() {
        long[] old = entries;
        entries = new long[2 * old.length];
        int mask = entries.length - 1;
        for (long entry : old) {
            if (entry != 0) {
                int at = hashOf(entry) & mask;
                while (entries[at] != 0) {
                    at = (at + 1) & mask;
                }
                entries[at] = entry;
            }
        }
    }

    private static int hashOf(long entry) {
        return (int) (entry >>> Integer.SIZE);
    }

    private int hash(Net net) {
        long hash = 0;
        for (int column : key) {
            Row row = net.keyImage(column);
            byte[] bytes = row.bytes();
            int end = row.offset(column) + row.length(column);
            for (int i = row.offset(column); i < end; i++) {
                hash = hash * 1_000_003 + bytes[i];
            }
            hash = (hash + row.length(column)) * 0x9E3779B97F4A7C15L;
        }
        return (int) (hash >>> 32);
    }

    private boolean sameKey(Net one, Net other) {
        for (int column : key) {
            if (!one.keyImage(column).sameAt(column, other.keyImage(column))) {
                return false;
            }
        }
        return true;
    }
}
