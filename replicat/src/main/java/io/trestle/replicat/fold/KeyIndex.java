package io.trestle.replicat.fold;

import io.trestle.model.Row;
import org.jspecify.annotations.Nullable;

/** The last change to each key, by the key's bytes. Open addressing spares an object for each row. */
final class KeyIndex {
    private final int[] key;
    private @Nullable Net[] nets = new Net[8];
    private int[] hashes = new int[8];
    private int size;

    KeyIndex(int[] key) {
        this.key = key;
    }

    /** Where the key of this change is, or belongs. Good until the next {@link #set}. */
    int find(Net net) {
        net.hash = hash(net);
        int mask = nets.length - 1;
        int at = net.hash & mask;
        for (Net other = nets[at]; other != null; other = nets[at]) {
            if (hashes[at] == net.hash && sameKey(net, other)) {
                break;
            }
            at = (at + 1) & mask;
        }
        return at;
    }

    @Nullable
    Net get(int at) {
        return nets[at];
    }

    void set(int at, Net net) {
        size += nets[at] == null ? 1 : 0;
        nets[at] = net;
        hashes[at] = net.hash;
        if (2 * size > nets.length) {
            grow();
        }
    }

    private void grow() {
        @Nullable Net[] oldNets = nets;
        int[] oldHashes = hashes;
        nets = new Net[2 * oldNets.length];
        hashes = new int[nets.length];
        int mask = nets.length - 1;
        for (int from = 0; from < oldNets.length; from++) {
            if (oldNets[from] != null) {
                int at = oldHashes[from] & mask;
                while (nets[at] != null) {
                    at = (at + 1) & mask;
                }
                nets[at] = oldNets[from];
                hashes[at] = oldHashes[from];
            }
        }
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
