package io.trestle.network;

import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;

/** Puts frames together from the pieces in which they arrive, copying each byte once. Not thread-safe. */
final class FrameReader {
    private final byte[] header = new byte[Frame.HEADER];
    private @Nullable Frame frame;
    private int filled;

    /** The next whole frame, or null once all of the piece is taken. */
    @Nullable
    Frame next(ByteBuf piece) {
        if (frame == null) {
            if (!fill(header, 0, piece)) {
                return null;
            }
            frame = Frame.announcedBy(header);
        }
        Frame whole = frame;
        if (!fill(whole.fields(), Frame.HEADER, piece)
                || !fill(whole.body(), Frame.HEADER + whole.fields().length, piece)) {
            return null;
        }
        frame = null;
        filled = 0;
        return whole;
    }

    /** Adds to the part that begins at {@code start} in the frame, and says whether that part is whole. */
    private boolean fill(byte[] part, int start, ByteBuf piece) {
        int taken = Math.min(start + part.length - filled, piece.readableBytes());
        if (taken > 0) {
            piece.readBytes(part, filled - start, taken);
            filled += taken;
        }
        return filled >= start + part.length;
    }
}
