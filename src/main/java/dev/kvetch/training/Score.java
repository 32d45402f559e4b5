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
        String speedRule = right > 0
                ? "An answer within 2 minutes gets all the points."
                : "Speed counts only when the cause is right.";
        return new Score(
                new Part(
                        (int) Math.round(FOR_THE_CAUSE * right),
                        FOR_THE_CAUSE,
                        "You named " + names(answer.causes(), Cause::label, "no fault")
                                + byShare(right, ", which is right.", ", which is right in part.", ".")),
                drill.setup()
                        .map(setup -> tried(drill, setup, answer))
                        .orElseGet(() -> byStandardRemedy(drill, answer)),
                new Part(
                        (int) Math.round(FOR_SPEED * quick * right),
                        FOR_SPEED,
                        "You took "
                                + Unit.SECONDS.format(
                                        (double) Math.max(1, answer.took().toSeconds())) + ". "
                                + speedRule));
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
            return answer.remedies().isEmpty()
                    ? remedy(1, "Waiting was right: users are well served without any change.")
                    : remedy(0, chosen + " was needless: users are well served without any change.");
        }
        Trial trial = Trial.of(setup, answer.remedies(), answer.replica());
        if (!trial.healed()) {
            boolean fits = !answer.remedies().isEmpty()
                    && (!aimed || answer.replica() == drill.culprit())
                    && answer.remedies().stream()
                            .allMatch(one -> drill.causes().stream()
                                    .anyMatch(cause -> Drill.remediesFor(cause).contains(one)));
            String outcome = ": three minutes later, " + trial.complaint().orElseThrow() + ".";
            return fits
                    ? remedy(0.5, chosen + " is of the right kind, but not enough here" + outcome)
                    : remedy(0, chosen + " does not heal it" + outcome);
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
    private static Part byStandardRemedy(Drill drill, Answer answer) {
        List<Remedy> fitting = drill.causes().stream()
                .flatMap(cause -> Drill.remediesFor(cause).stream())
                .toList();
        double forWaiting = fitting.isEmpty() ? 1 : 0;
        double share = answer.remedies().isEmpty()
                ? forWaiting
                : (double) answer.remedies().stream().filter(fitting::contains).count()
                        / answer.remedies().size();
        return remedy(
                share,
                names(answer.remedies(), Remedy::label, "Waiting")
                        + byShare(share, " fits", " fits in part", " does not fit")
                        + " the cause. It cannot be tried on a recording.");
    }

    private static Part remedy(double share, String why) {
        return new Part((int) Math.round(FOR_THE_REMEDY * share), FOR_THE_REMEDY, why);
    }

    private static String byShare(double share, String whole, String part, String none) {
        if (share == 1) {
            return whole;
        }
        return share > 0 ? part : none;
    }
}
