package io.trestle.trail;

/**
 * A block at which a writer may resume: all that is synced ends with one. It holds its own RBA, so that it can't be
 * mistaken for a leftover from elsewhere.
 */
final class Mark {
    private Mark() {}

    static Block at(long rba, boolean insideTransaction, byte[] resumePoint) {
        Encoder payload = new Encoder().i64(rba).blob(resumePoint);
        int flags = insideTransaction ? Block.OPEN : 0;
        return Block.of(Block.MARK, flags, 0, new Encoder(0), payload.array(), 0, payload.size());
    }

    static byte[] resumePoint(Block mark, long rba) {
        Decoder in = mark.payload();
        if (mark.kind() != Block.MARK || in.i64() != rba) {
            throw new Malformed("not the mark that belongs here");
        }
        return in.blob();
    }
}
