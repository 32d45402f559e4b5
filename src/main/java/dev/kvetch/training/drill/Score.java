package dev.kvetch.training.drill;

import static java.util.stream.Collectors.joining;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.sim.Remedy;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * How a drill was answered, out of 100.
 *
 * @param hints how many were taken
 */
public record Score(Part cause, Part remedy, Part speed, int hints) {
    public static final int FOR_A_HINT = 10;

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
    public record Answer(Set<Cause> causes, Set<Remedy> remedies, int replica, Duration took, int hints) {}

    /** A simulated drill's remedy is judged by trying it, which takes a moment. */
    public static Score of(Drill drill, Answer answer) {
        long both = answer.causes().stream().filter(drill.causes()::contains).count();
        long either = answer.causes().size() + drill.causes().size() - both;
        double exact = either == 0 ? 1 : (double) both / either;
        double right = exact == 0
                        && answer.causes().size() == 1
                        && isAkin(drill, answer.causes().iterator().next())
                ? 0.5
                : exact;
        double quick = Math.max(
                0,
                Math.min(
                        1,
                        (double) SLOW.minus(answer.took()).toSeconds()
                                / SLOW.minus(QUICK).toSeconds()));
        String speedRule = byShare(
                right,
                "An answer within 2 minutes gets all the points.",
                "Speed counts only as far as the cause is right.",
                "Speed counts only when the cause is right.");
        return new Score(
                new Part(
                        (int) Math.round(FOR_THE_CAUSE * right),
                        FOR_THE_CAUSE,
                        "You named " + names(answer.causes(), Cause::label, "no fault")
                                + byShare(right, ", which is right.", ", which is right in part.", ".")
                                + objections(drill, answer)),
                drill.trials()
                        .map(trials -> tried(drill, trials, answer))
                        .orElseGet(() -> byUsualRemedy(drill, answer)),
                new Part(
                        (int) Math.round(FOR_SPEED * quick * right),
                        FOR_SPEED,
                        "You took "
                                + Unit.SECONDS.format(
                                        (double) Math.max(1, answer.took().toSeconds())) + ". " + speedRule),
                answer.hints());
    }

    public int total() {
        return Math.max(0, cause.points() + remedy.points() + speed.points() - FOR_A_HINT * hints);
    }

    static <T> String names(Collection<T> things, Function<T, String> label, String ifNone) {
        return things.isEmpty()
                ? ifNone
                : things.stream().map(thing -> "“" + label.apply(thing) + "”").collect(joining(" and "));
    }

    /** What the evidence says against each cause that is wrong, or against there being none. */
    private static String objections(Drill drill, Answer answer) {
        if (answer.causes().isEmpty() && !drill.causes().isEmpty()) {
            return drill.trials()
                    .flatMap(trials -> trials.soFar().or(trials::leftAlone))
                    .map(Harm::clause)
                    .or(() -> drill.evidence().alarms().stream()
                            .findFirst()
                            .map(incident -> IncidentWording.symptom(incident.explanation())))
                    .map(clause -> " But " + clause + ".")
                    .orElse("");
        }
        return answer.causes().stream()
                .filter(named -> !drill.causes().contains(named))
                .map(named -> " "
                        + (isAkin(drill, named)
                                ? akin(drill)
                                : new Objections(drill.evidence(), drill.causes()).against(named)))
                .collect(joining());
    }

    private static boolean isAkin(Drill drill, Cause named) {
        return drill.causes().stream().anyMatch(cause -> Signs.areAkin(cause, named))
                && drill.evidence().moved(new Signs.Sign(Kpi.OUTPUT_LENGTH, true));
    }

    private static String akin(Drill drill) {
        return "Answers did grow. The name depends on what then runs out, the KV cache or the places in the batch"
                + drill.evidence()
                        .course(Kpi.KV_USAGE)
                        .map(course -> ", and " + course)
                        .orElse("") + ".";
    }

    private static Part tried(Drill drill, Trials trials, Answer answer) {
        String chosen = trials.name(answer.remedies(), answer.replica());
        if (trials.leftAlone().isEmpty()) {
            return answer.remedies().isEmpty()
                    ? remedy(1, "Waiting was right: users are well served without any change.")
                    : remedy(0, chosen + " was needless: users are well served without any change.");
        }
        Optional<Harm> left = trials.after(answer.remedies(), answer.replica());
        if (left.isPresent()) {
            boolean aimed = answer.remedies().stream().anyMatch(Remedy::actsOnOneReplica);
            boolean fits = !answer.remedies().isEmpty()
                    && (!aimed || answer.replica() == trials.culprit())
                    && Signs.remedies(drill.causes()).containsAll(answer.remedies());
            String outcome = ": three minutes later, " + left.get().clause() + ".";
            return fits
                    ? remedy(0.5, chosen + " is of the right kind, but not enough here" + outcome)
                    : remedy(0, chosen + " does not heal it" + outcome);
        }
        return answer.remedies().stream()
                .filter(one -> answer.remedies().size() > 1
                        && trials.after(List.of(one), answer.replica()).isEmpty())
                .findFirst()
                .map(one -> remedy(0.5, "It heals, but “" + one.label() + "” alone would have done."))
                .orElseGet(() -> remedy(
                        1,
                        chosen + " heals it. Left alone, "
                                + trials.leftAlone().orElseThrow().clause() + "."));
    }

    /** A recording cannot be run again with a change. */
    private static Part byUsualRemedy(Drill drill, Answer answer) {
        List<Remedy> fitting = Signs.remedies(drill.causes());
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
