package dev.kvetch.ui.screen.probe;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.site.CanaryPlan;
import dev.kvetch.config.site.ProbePlan;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.result.Pairing;
import dev.kvetch.model.result.ProbeResult;
import dev.kvetch.model.result.ProbeRun;
import dev.kvetch.model.result.ProbeSpec;
import dev.kvetch.model.result.ProbeStep;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.runtime.feed.Feed;
import dev.kvetch.runtime.feed.Jobs;
import dev.kvetch.ui.state.Connection;
import dev.kvetch.ui.state.Navigation;
import dev.kvetch.ui.state.Notices;
import dev.kvetch.ui.state.ProbeLog;
import dev.kvetch.ui.state.ProbeRequest;
import dev.kvetch.ui.state.ProbeTargets;
import dev.kvetch.ui.state.Selection;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.collections.ObservableList;

/** Sends probes, one run at a time, and switches canaries on and off. */
public final class ProbeViewModel {
    private static final long RECENT_MILLIS = 30_000;

    final BooleanProperty running = new SimpleBooleanProperty();

    /** Why the probe was not sent; empty when nothing is wrong. */
    final StringProperty complaint = new SimpleStringProperty("");

    final ProbeTargets targets;

    private final Connection connection;
    private final Selection selection;
    private final Navigation navigation;
    private final Notices notices;
    private final ProbeLog log;
    private Optional<Jobs.Job<ProbeRun>> job = Optional.empty();

    public ProbeViewModel(ProbeTargets targets, Navigation navigation, Notices notices, ProbeLog log) {
        this.targets = targets;
        this.connection = targets.connection();
        this.selection = targets.selection();
        this.navigation = navigation;
        this.notices = notices;
        this.log = log;
        connection.onLeave(() -> {
            stop();
            ended("");
        });
    }

    void onLeave(Runnable action) {
        connection.onLeave(action);
    }

    boolean canSend() {
        return !connection.is(Connection.Mode.REPLAY) && connection.whyNoLoad().isEmpty();
    }

    /** Says why not, when a service forbids it. */
    void checkRights() {
        connection.whyNoLoad().ifPresent(complaint::set);
    }

    Slo slo(String model) {
        return connection.site().get().slo().of(model);
    }

    /** The model whose SLO judges the probes. A request may leave it to the server. */
    String modelOf(String replica, ProbeSpec spec) {
        return spec.model().isEmpty()
                ? targets.replica(replica).map(ReplicaStatus::model).orElse("")
                : spec.model();
    }

    /** The requests that wait in the replica's queue now; NaN when unknown. */
    double queue(String replica) {
        return targets.replica(replica)
                .filter(known -> connection.now() - known.readings().time() < RECENT_MILLIS)
                .map(known -> known.readings().get(Kpi.WAITING).figure())
                .orElse(Double.NaN);
    }

    ObservableList<ProbeRun> runs() {
        return log.runs;
    }

    Optional<ProbeRequest> takeRequest() {
        return navigation.takeProbeRequest();
    }

    /**
     * {@code onStep} is called on the probes' threads.
     *
     * @param onEnd is told whether there is a new run in the log
     */
    void send(ProbePlan plan, Consumer<ProbeStep> onStep, Consumer<Boolean> onEnd) {
        Feed feed = connection.feed().orElseThrow(() -> new ConfigException("connect to a server first"));
        Jobs.Job<ProbeRun> started = connection.jobs().probe(plan, feed, onStep);
        job = Optional.of(started);
        running.set(true);
        complaint.set("");
        Stream.concat(Stream.of(plan.subject()), plan.other().stream())
                .forEach(target -> connection.mark(
                        target.name(),
                        Event.Kind.PROBE,
                        plan.pairing() == Pairing.NONE
                                ? "Probe"
                                : plan.pairing().label()));
        targets.background()
                .whenDone(
                        started.result(),
                        run -> {
                            if (job.equals(Optional.of(started))) {
                                ended("");
                                log.add(run);
                                onEnd.accept(true);
                            }
                        },
                        why -> {
                            ended(why);
                            onEnd.accept(false);
                        });
    }

    void stop() {
        job.ifPresent(started -> started.stop().run());
    }

    /** The engine's own mean TTFT, if it is of about the time of the request. */
    OptionalDouble engineTtft(String replica, ProbeResult result) {
        return selection
                .shown()
                .filter(snapshot -> snapshot.time() - result.sent() < 1000 * result.e2e() + RECENT_MILLIS)
                .flatMap(snapshot -> snapshot.replica(replica))
                .map(known -> known.readings().get(Kpi.TTFT))
                .stream()
                .filter(reading -> !reading.estimated())
                .mapToDouble(Reading::figure)
                .filter(Double::isFinite)
                .findFirst();
    }

    String curl(ProbeRun.Side side, ProbeResult result) {
        return connection
                .jobs()
                .curl(targets.target(side.target()).orElseGet(() -> Target.parse(side.address())), side.spec(), result);
    }

    /** A target that was discovered has no settings of its own. */
    boolean takesCanary(Target target) {
        return target.foundBy().isEmpty()
                && !connection.training()
                && connection.service().isEmpty();
    }

    /**
     * @param budget tokens an hour, as typed; empty switches the canary off
     * @return whether the budget was valid
     */
    boolean setCanary(Target target, Optional<String> budget, String model) {
        try {
            CanaryPlan before = target.canary().orElse(new CanaryPlan(CanaryPlan.USUAL.every(), 0, model));
            Target changed = target.withCanary(
                    budget.map(text -> new CanaryPlan(before.every(), CanaryPlan.parseBudget(text), before.model())));
            Site site = connection.site().get();
            if (!changed.equals(target)) {
                connection.configure(site.withTargets(site.targets().stream()
                        .map(one -> one.equals(target) ? changed : one)
                        .toList()));
            }
            return true;
        } catch (ConfigException wrong) {
            notices.show("The canary's budget: " + wrong.getMessage() + ".");
            return false;
        }
    }

    private void ended(String why) {
        job = Optional.empty();
        running.set(false);
        complaint.set(why);
    }
}
