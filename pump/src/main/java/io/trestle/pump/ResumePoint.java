package io.trestle.pump;

import io.trestle.trail.Decoder;
import io.trestle.trail.Encoder;
import io.trestle.trail.TrailPosition;

/**
 * What a Pump stores with each block that it writes.
 *
 * @param input where reading goes on
 * @param passed whether the block that ends there was passed on; the later fragments of a record share its fate, even
 *     if the parameter file has changed meanwhile
 */
record ResumePoint(TrailPosition input, boolean passed) {
    byte[] encode() {
        return input.encode(new Encoder(40)).flag(passed).toArray();
    }

    static ResumePoint decode(byte[] bytes) {
        Decoder in = new Decoder(bytes);
        return new ResumePoint(TrailPosition.decode(in), in.flag());
    }
}
