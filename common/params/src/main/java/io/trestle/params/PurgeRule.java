package io.trestle.params;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/**
 * A PURGEOLDEXTRACTS. Checkpoints are always honoured.
 *
 * @param directory spelled as trail names are, such as {@code ./dirdat}
 * @param prefix which trails of that directory it covers
 * @param minKeep how long a file is kept after its last change; zero if no age is given
 * @param minKeepFiles counts the file being written, so it is at least 1
 * @param frequency absent if the rule runs at the Manager's check interval
 */
public record PurgeRule(
        String directory, NamePattern prefix, Duration minKeep, int minKeepFiles, Optional<Duration> frequency) {

    /** Whether the rule covers a trail, however either is spelled. */
    public boolean matches(Path home, String trail) {
        Path root = home.toAbsolutePath();
        Path path = root.resolve(TrailName.path(trail)).normalize();
        return root.resolve(directory).normalize().equals(path.getParent())
                && prefix.matches(String.valueOf(path.getFileName()));
    }
}
