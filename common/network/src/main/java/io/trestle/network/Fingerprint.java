package io.trestle.network;

import io.trestle.model.Abend;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Locale;

/** What a home is known by: the SHA-256 hash of its certificate. Prints as {@code SHA256:} and 64 hex digits. */
public record Fingerprint(String hex) {
    private static final String PREFIX = "SHA256:";

    /** Reads what INFO IDENTITY prints, in either case. */
    public static Fingerprint parse(String text) {
        if (!text.matches("(?i)" + PREFIX + "[0-9a-f]{64}")) {
            throw new Abend(
                    "NET-010",
                    text + " is not a fingerprint, which is " + PREFIX + " and 64 hexadecimal digits.",
                    "copy it whole from INFO IDENTITY in the other home.");
        }
        return new Fingerprint(text.substring(PREFIX.length()).toLowerCase(Locale.ROOT));
    }

    static Fingerprint of(byte[] certificate) {
        try {
            return new Fingerprint(HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-256").digest(certificate)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The command that makes another home trust this one, with a name that no other fingerprint is likely to get. */
    String addPeerCommand() {
        return "ADD PEER peer_" + hex.substring(0, 8) + ", FINGERPRINT " + this;
    }

    @Override
    public String toString() {
        return PREFIX + hex;
    }
}
