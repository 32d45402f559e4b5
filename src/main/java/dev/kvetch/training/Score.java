package dev.kvetch.training;

import static java.util.stream.Collectors.joining;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.sim.Remedy;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** How a drill was answered, out of 100. */
public record Score(Part cause, Part remedy, Part speed) {
    private static final int FOR_THE_CAUSE = 60;
    private static final int FOR_THE_REMEDY = 30;
    private static final int FOR_SPEED = 10;
    private static final Duration QUICK = Duration.ofMinutes(2);
    private static final Duration SLOW = Duration.ofMinutes(7);

    public record Part(int points, int of, String why) {}

    /**
     * No cause says that nothing is wrong, and no remedy that waiting will do.
     *
     * @param replica the one to drain or restart
     */
    public record Answer(Set<Cause> causes, Set<Remedy> remedies, int replica, Duration took) {}

    /** A simulated drill's remedy is judged by trying it, which takes a moment. */
    public static Score of(Drill drill, Answer answer) {
        long both = answer.causes().stream().filter(drill.causes()::contains).count();
        long either = answer.causes().size() + drill.causes().size() - both;
        double right = either == 0 ? 1 : (double) both / either;
        double quick = Math.max(
                0,
                Math.min(
                        1,
                        (double) SLOW.minus(answer.took()).toSeconds()
                                / SLOW.minus(QUICK).toSeconds()));
        return new Score(
                new Part(
                        (int) Math.round(FOR_THE_CAUSE * right),
                        FOR_THE_CAUSE,
                        "You named " + names(answer.causes(), Cause::label, "no fault")
                                + (right == 1 ? ", which is right." : right > 0 ? ", which is right in part." : ".")),
                drill.setup().map(setup -> tried(drill, setup, answer)).orElseGet(() -> byTheBook(drill, answer)),
                new Part(
                        (int) Math.round(FOR_SPEED * quick * right),
                        FOR_SPEED,
                        "You took "
                                + Unit.SECONDS.format(
                                        (double) Math.max(1, answer.took().toSeconds())) + ". "
                                + (right > 0
                                        ? "Within 2 minutes gets all the points."
                                        : "Speed counts only with the cause.")));
    }

    public int total() {
        return cause.points() + remedy.points() + speed.points();
    }

    public static <T> String names(Collection<T> things, Function<T, String> label, String ifNone) {
        return things.isEmpty()
                ? ifNone
                : things.stream().map(thing -> "“" + label.apply(thing) + "”").collect(joining(" and "));
    }

    private static Part tried(Drill drill, SimulatedSource.Setup setup, Answer answer) {
        boolean aimed = answer.remedies().stream().anyMatch(Remedy::actsOnOneReplica);
        String chosen = names(answer.remedies(), Remedy::label, "Waiting")
                + (aimed ? " for " + setup.scenario().replicaName(answer.replica()) : "");
        Trial waiting = Trial.of(setup, List.of(), 0);
        if (waiting.healed()) {
            return remedy(
                    answer.remedies().isEmpty() ? 1 : 0,
                    answer.remedies().isEmpty()
                            ? "Waiting was right: users are well served without any change."
                            : chosen + " was needless: users are well served without any change.");
        }
        Trial trial = Trial.of(setup, answer.remedies(), answer.replica());
        if (!trial.healed()) {
            boolean fits = !answer.remedies().isEmpty()
                    && (!aimed || answer.replica() == drill.culprit())
                    && answer.remedies().stream()
                            .allMatch(one -> drill.causes().stream()
                                    .anyMatch(cause -> Drill.remediesFor(cause).contains(one)));
            return remedy(
                    fits ? 0.5 : 0,
                    chosen + (fits ? " is of the right kind, but not enough here" : " does not heal it")
                            + ": three minutes later, " + trial.complaint().orElseThrow() + ".");
        }
        Optional<Remedy> enough = answer.remedies().stream()
                .filter(one -> answer.remedies().size() > 1
                        && Trial.of(setup, List.of(one), answer.replica()).healed())
                .findFirst();
        return enough.map(one -> remedy(0.5, "It heals, but “" + one.label() + "” alone would have done."))
                .orElseGet(() -> remedy(
                        1,
                        chosen + " heals it. Left alone, " + waiting.complaint().orElseThrow() + "."));
    }

    /** A recording cannot be run again with a change. */
    private static Part byTheBook(Drill drill, Answer answer) {
        List<Remedy> fitting = drill.causes().stream()
                .flatMap(cause -> Drill.remediesFor(cause).stream())
                .toList();
        double share = answer.remedies().isEmpty()
                ? (fitting.isEmpty() ? 1 : 0)
                : (double) answer.remedies().stream().filter(fitting::contains).count()
                        / answer.remedies().size();
        return remedy(
                share,
                names(answer.remedies(), Remedy::label, "Waiting")
                        + (share == 1 ? " fits" : share > 0 ? " fits in part" : " does not fit")
                        + " the cause. It cannot be tried on a recording.");
    }

    private static Part remedy(double share, String why) {
        return new Part((int) Math.round(FOR_THE_REMEDY * share), FOR_THE_REMEDY, why);
    }
}
