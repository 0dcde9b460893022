package io.trestle.trail;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** A disk that stops at a chosen step, and can then lose any part of what was not synced. */
final class VolatileDisk extends Disk {
    private record Write(long offset, ByteBuffer bytes) {}

    private static final class Content {
        byte[] durable = new byte[0];
        final List<Write> pending = new ArrayList<>();
    }

    private final Path folder;
    private Map<Path, Content> names = new TreeMap<>();
    private Map<Path, Content> durableNames = new TreeMap<>();
    private int stepsLeft = Integer.MAX_VALUE;

    VolatileDisk(Path folder) {
        this.folder = folder;
    }

    void failAfter(int steps) {
        stepsLeft = steps;
    }

    /** Each unsynced write is kept, lost, or (unless it fits the first sector) torn; so is each unsynced name. */
    void losePower(Random random) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.toList()) {
                Files.delete(file);
            }
        }
        Map<Path, Content> survivors = new TreeMap<>();
        TreeSet<Path> all = new TreeSet<>(names.keySet());
        all.addAll(durableNames.keySet());
        for (Path name : all) {
            Content content = (random.nextBoolean() ? names : durableNames).get(name);
            if (content != null) {
                Content after = new Content();
                after.durable = surviving(content, random);
                Files.write(name, after.durable);
                survivors.put(name, after);
            }
        }
        names = survivors;
        durableNames = new TreeMap<>(survivors);
    }

    private static byte[] surviving(Content content, Random random) {
        byte[] bytes = content.durable.clone();
        for (Write write : content.pending) {
            int whole = write.bytes().remaining();
            int fate = random.nextInt(4);
            int length = fate == 0 ? 0 : fate == 1 && write.offset() > 0 ? random.nextInt(whole) : whole;
            if (length > 0) {
                bytes = Arrays.copyOf(bytes, Math.max(bytes.length, (int) write.offset() + length));
                write.bytes().get(0, bytes, (int) write.offset(), length);
            }
        }
        return bytes;
    }

    private void step() throws IOException {
        if (stepsLeft-- <= 0) {
            throw new IOException("No space left on device");
        }
    }

    private Content content(Path file) {
        return names.computeIfAbsent(file, name -> new Content());
    }

    @Override
    protected void write(Path file, FileChannel channel, ByteBuffer bytes, long offset) throws IOException {
        step();
        content(file).pending.add(new Write(offset, bytes.duplicate()));
        super.write(file, channel, bytes, offset);
    }

    @Override
    protected void truncate(Path file, FileChannel channel, long length) throws IOException {
        step();
        super.truncate(file, channel, length);
    }

    @Override
    protected void sync(Path file, FileChannel channel) throws IOException {
        step();
        content(file).durable = Files.readAllBytes(file);
        content(file).pending.clear();
    }

    @Override
    protected void rename(Path from, Path to) throws IOException {
        step();
        names.put(to, names.remove(from));
        super.rename(from, to);
    }

    @Override
    protected void syncDirectory(Path directory) throws IOException {
        step();
        durableNames = new TreeMap<>(names);
    }
}
