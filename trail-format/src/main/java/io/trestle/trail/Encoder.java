package io.trestle.trail;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/** Writes the primitive types of Trestle's files and messages into a growing array. {@link Decoder} reads them. */
public final class Encoder {
    private byte[] bytes;
    private int size;

    public Encoder() {
        this(128);
    }

    public Encoder(int capacity) {
        bytes = new byte[capacity];
    }

    public Encoder u8(int value) {
        reserve(1);
        bytes[size++] = (byte) value;
        return this;
    }

    public Encoder flag(boolean value) {
        return u8(value ? 1 : 0);
    }

    public Encoder i64(long value) {
        reserve(8);
        for (int shift = 56; shift >= 0; shift -= 8) {
            bytes[size++] = (byte) (value >>> shift);
        }
        return this;
    }

    /** Seven bits a byte, lowest first; the high bit says that more follow. */
    public Encoder varint(long value) {
        if ((value & ~0x7FL) == 0) {
            return u8((int) value);
        }
        reserve(varintSize(value));
        long rest = value;
        while ((rest & ~0x7FL) != 0) {
            bytes[size++] = (byte) (rest | 0x80);
            rest >>>= 7;
        }
        bytes[size++] = (byte) rest;
        return this;
    }

    static int varintSize(long value) {
        return (70 - Long.numberOfLeadingZeros(value | 1)) / 7;
    }

    public Encoder raw(byte[] source, int offset, int length) {
        reserve(length);
        System.arraycopy(source, offset, bytes, size, length);
        size += length;
        return this;
    }

    public Encoder blob(byte[] value) {
        return varint(value.length).raw(value, 0, value.length);
    }

    public Encoder string(String value) {
        return blob(value.getBytes(UTF_8));
    }

    public Encoder uuid(UUID value) {
        return i64(value.getMostSignificantBits()).i64(value.getLeastSignificantBits());
    }

    /** In the order of the keys, so that equal maps give equal bytes. */
    public Encoder map(Map<String, String> map) {
        varint(map.size());
        if (!map.isEmpty()) {
            new TreeMap<>(map).forEach((key, value) -> string(key).string(value));
        }
        return this;
    }

    public int size() {
        return size;
    }

    public byte[] toArray() {
        return Arrays.copyOf(bytes, size);
    }

    /** The first {@link #size} bytes are the content. Not a copy. */
    byte[] array() {
        return bytes;
    }

    void clear() {
        size = 0;
    }

    private void reserve(int more) {
        if (more > bytes.length - size) {
            bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, more), bytes.length + (bytes.length >> 1)));
        }
    }
}
