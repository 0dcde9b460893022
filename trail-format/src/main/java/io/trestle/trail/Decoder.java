package io.trestle.trail;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/** Reads what an {@link Encoder} wrote. Bytes that don't fit the layout raise {@link Malformed}. */
public final class Decoder {
    private final byte[] bytes;
    private final int limit;
    private int position;

    public Decoder(byte[] bytes) {
        this(bytes, 0, bytes.length);
    }

    public Decoder(byte[] bytes, int from, int to) {
        this.bytes = bytes;
        this.position = from;
        this.limit = to;
    }

    public int u8() {
        return bytes[skip(1)] & 0xFF;
    }

    public boolean flag() {
        return u8() != 0;
    }

    public long i64() {
        long value = 0;
        for (int i = 0; i < 8; i++) {
            value = value << 8 | u8();
        }
        return value;
    }

    public long varint() {
        long value = 0;
        for (int shift = 0; shift < 64; shift += 7) {
            int next = u8();
            value |= (long) (next & 0x7F) << shift;
            if (next < 0x80) {
                return value;
            }
        }
        throw new Malformed("a number runs on past 64 bits");
    }

    /** A varint that fits an int and is not negative. */
    public int count() {
        if (position < limit && bytes[position] >= 0) {
            return bytes[position++];
        }
        long value = varint();
        if (value < 0 || value > Integer.MAX_VALUE) {
            throw new Malformed("a count is out of range");
        }
        return (int) value;
    }

    public byte[] blob() {
        int from = skip(count());
        return Arrays.copyOfRange(bytes, from, position);
    }

    public String string() {
        int from = skip(count());
        return new String(bytes, from, position - from, UTF_8);
    }

    public UUID uuid() {
        return new UUID(i64(), i64());
    }

    public Map<String, String> map() {
        int entries = count();
        if (entries == 0) {
            return Map.of();
        }
        Map<String, String> map = new TreeMap<>();
        for (int i = 0; i < entries; i++) {
            map.put(string(), string());
        }
        return map;
    }

    public boolean hasMore() {
        return position < limit;
    }

    /** Passes over some bytes and returns where they start. */
    int skip(int length) {
        if (length > limit - position) {
            throw new Malformed("a field runs past the end of its record");
        }
        position += length;
        return position - length;
    }

    int position() {
        return position;
    }

    byte[] array() {
        return bytes;
    }
}
