package io.trestle.runtime;

import io.trestle.params.FileKind;
import io.trestle.params.ParameterFile;
import io.trestle.params.TablePattern;
import io.trestle.trail.Checkpoint;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** What a running Extract, Pump or Replicat has beyond a {@link Daemon}: checkpoint, statistics, lag. Thread-safe. */
public final class Group {
    /** How often an idle group saves its checkpoint, which shows monitors that it is not stuck. */
    public static final Duration IDLE_CHECKPOINT = Duration.ofSeconds(10);

    private static final Duration BUSY_CHECKPOINT = Duration.ofSeconds(1);

    private final Daemon daemon;
    private final Groups groups;
    private final Statistics statistics;
    private final Lag lag = new Lag();
    private volatile Checkpoint checkpoint;
    private volatile long savedAt = System.nanoTime() - IDLE_CHECKPOINT.toNanos();

    /** The main method of a group's program; the arguments are the home and the group's name. */
    public static void main(String[] args, Checkpoint.Kind kind, Consumer<Group> body) {
        new Daemon(new Home(Path.of(args[0])), kind.program(), args[1])
                .runAndExit(daemon -> body.accept(new Group(daemon)));
    }

    /** Call it from the body that the daemon runs. */
    public Group(Daemon daemon) {
        this.daemon = daemon;
        groups = new Groups(daemon.home());
        checkpoint = groups.require(daemon.name());
        statistics = new Statistics(checkpoint.kind() == Checkpoint.Kind.REPLICAT ? "Replicating" : "Extracting");
        daemon.onCommand(
                "STATS",
                words -> statistics.report(TablePattern.parse(words.isEmpty() ? "*.*" : words.get(0))::matches));
        daemon.onCommand("LAG", words -> lag.report());
    }

    public Daemon daemon() {
        return daemon;
    }

    public Home home() {
        return daemon.home();
    }

    /** See {@link Daemon#readParameters}. Call it once. */
    public ParameterFile readParameters() {
        ParameterFile file =
                daemon.readParameters(FileKind.valueOf(checkpoint.kind().program()));
        return checkpoint.kind() == Checkpoint.Kind.EXTRACT ? file.asLogExtract() : file;
    }

    public Statistics statistics() {
        return statistics;
    }

    public Lag lag() {
        return lag;
    }

    /** As last saved. */
    public Checkpoint checkpoint() {
        return checkpoint;
    }

    /** Whether it is time to save: after a second if there is progress to save, else after ten. */
    public boolean checkpointDue(boolean progressed) {
        return System.nanoTime() - savedAt >= (progressed ? BUSY_CHECKPOINT : IDLE_CHECKPOINT).toNanos();
    }

    /** Changes the checkpoint, stamps it with the time and the lag, and makes it durable. */
    public synchronized void save(UnaryOperator<Checkpoint> change) {
        Checkpoint changed = change.apply(checkpoint).stamped(Micros.now(), lag.micros());
        groups.save(changed);
        checkpoint = changed;
        savedAt = System.nanoTime();
    }
}
