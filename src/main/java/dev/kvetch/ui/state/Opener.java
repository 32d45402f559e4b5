package dev.kvetch.ui.state;

import dev.kvetch.config.file.Home;
import dev.kvetch.config.site.Site;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.runtime.query.SiteHistory;
import dev.kvetch.runtime.run.FeedFactory;
import dev.kvetch.runtime.run.InputSource;
import dev.kvetch.runtime.run.Replay;
import dev.kvetch.runtime.run.ReplaySource;
import dev.kvetch.runtime.run.Runner;
import dev.kvetch.sim.Scenario;
import dev.kvetch.training.Demo;
import dev.kvetch.training.SimulatedSource;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Gives the console something to watch: a site, the demo, a classroom or a recording. */
public final class Opener {
    private final Session session;
    private final FeedFactory backend;
    private final Home home;
    private final boolean keepsHistory;

    Opener(Session session, FeedFactory backend, Home home, boolean keepsHistory) {
        this.session = session;
        this.backend = backend;
        this.home = home;
        this.keepsHistory = keepsHistory;
    }

    /** Targets that stay keep their past and their baselines. */
    public void connect(Site site) {
        if (session.mode().get() == Session.Mode.LIVE) {
            session.configure(site);
            return;
        }
        var unused = session.expect(Session.Mode.LIVE, false, false);

        SiteHistory archive = keepsHistory ? SiteHistory.of(home, site) : SiteHistory.scratch(site, false);
        session.follow(backend.runner(backend.source(site, false), Optional.of(archive), true), Optional.empty());
    }

    public void startDemo(String scenario, long seed) {
        prepare(
                session.expect(Session.Mode.SIMULATED, false, false),
                () -> simulated(new Demo(Scenario.named(scenario, home), seed, backend)),
                runner -> session.follow(runner, Optional.empty()),
                Runner::close);
    }

    /** @param onReady run before the first snapshot is shown */
    public void train(SimulatedSource.Setup setup, boolean hideVerdict, Runnable onReady) {
        record Ready(SimulatedSource simulator, Runner runner) {}
        prepare(
                session.expect(Session.Mode.SIMULATED, true, hideVerdict),
                () -> {
                    SimulatedSource simulator = new SimulatedSource(setup, backend.profiles());
                    return new Ready(simulator, simulated(simulator));
                },
                ready -> {
                    session.follow(ready.runner(), Optional.of(ready.simulator()));
                    onReady.run();
                },
                ready -> ready.runner().close());
    }

    public void play(ReplaySource past, UnaryOperator<Site> overrides) {
        play(past, overrides, false, replay -> () -> {});
    }

    /** @param preparation runs in the background, may fail, and gives what is run once the recording shows */
    public void playBlind(ReplaySource past, Function<Replay, Runnable> preparation) {
        play(past, UnaryOperator.identity(), true, preparation);
    }

    /** Whatever is being watched goes on until the recording has been read, and stays if it cannot be. */
    private void play(
            ReplaySource past, UnaryOperator<Site> overrides, boolean asDrill, Function<Replay, Runnable> preparation) {
        record Opened(Replay replay, Runnable onShown) {}
        BooleanSupplier wanted = session.unchanged();
        session.notice.set("Reading " + (asDrill ? "the recording" : past.name()) + "…");
        session.opening.set(true);
        Background.whenDone(
                Background.run(() -> {
                    Replay replay = Replay.open(past, backend.profiles(), overrides, IncidentWording::sentences);
                    try {
                        return new Opened(replay, preparation.apply(replay));
                    } catch (RuntimeException failure) {
                        replay.close();
                        throw failure;
                    }
                }),
                opened -> {
                    session.opening.set(false);
                    if (!wanted.getAsBoolean()) {
                        opened.replay().close();
                        return;
                    }
                    var unused = session.expect(Session.Mode.REPLAY, asDrill, asDrill);
                    session.show(opened.replay(), past.name());
                    opened.onShown().run();
                },
                why -> {
                    session.opening.set(false);
                    session.notice.set("It cannot be opened: " + why);
                });
    }

    private <T> void prepare(
            BooleanSupplier wanted, Callable<T> preparation, Consumer<T> onReady, Consumer<T> onTooLate) {
        Background.whenDone(
                Background.run(preparation),
                ready -> (wanted.getAsBoolean() ? onReady : onTooLate).accept(ready),
                why -> {
                    if (wanted.getAsBoolean()) {
                        session.disconnect();
                        session.notice.set("The simulator could not start: " + why);
                    }
                });
    }

    private Runner simulated(InputSource source) {
        return backend.runner(source, Optional.of(SiteHistory.scratch(source.site(), true)), true);
    }
}
