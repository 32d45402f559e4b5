package dev.kvetch.ui.state;

import dev.kvetch.config.file.Home;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.present.wording.Times;
import dev.kvetch.runtime.query.SiteHistory;
import dev.kvetch.runtime.run.FeedFactory;
import dev.kvetch.runtime.run.InputSource;
import dev.kvetch.runtime.run.Replay;
import dev.kvetch.runtime.run.ReplaySource;
import dev.kvetch.runtime.run.Runner;
import dev.kvetch.service.client.RemoteFeed;
import dev.kvetch.service.client.ServiceClient;
import dev.kvetch.service.paging.Notifier;
import dev.kvetch.sim.Scenario;
import dev.kvetch.training.drill.Drill;
import dev.kvetch.training.drill.DrillFile;
import dev.kvetch.training.fleet.Demo;
import dev.kvetch.training.fleet.SimulatedSource;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Gives the console something to watch: a site, a service, the demo, a simulator or a recording. */
public final class Opener {
    private final Connection connection;
    private final Notices notices;
    private final Background background;
    private final FeedFactory feeds;
    private final Home home;
    private final boolean keepsHistory;
    private final Supplier<Times> times;

    Opener(
            Connection connection,
            Notices notices,
            Background background,
            FeedFactory feeds,
            Home home,
            boolean keepsHistory,
            Supplier<Times> times) {
        this.times = times;
        this.connection = connection;
        this.notices = notices;
        this.background = background;
        this.feeds = feeds;
        this.home = home;
        this.keepsHistory = keepsHistory;
    }

    /** Targets that stay keep their past and their baselines. */
    public void connect(Site site) {
        if (connection.is(Connection.Mode.LIVE)) {
            connection.configure(site);
            return;
        }
        var unused = connection.expect(Connection.Mode.LIVE, false, false);

        SiteHistory history = keepsHistory ? SiteHistory.of(home, site) : SiteHistory.scratch(site, false);
        page(
                feeds.runner(feeds.source(site, false), Optional.of(history), true),
                Optional.of(home.state()).filter(folder -> keepsHistory));
    }

    public void attach(RemoteFeed service) {
        var unused = connection.expect(Connection.Mode.ATTACHED, false, false);
        connection.follow(service);
    }

    /** Whatever is being watched goes on until the service has answered, and stays if it does not. */
    public void attach(Target service, String user, Runnable onAttached, Consumer<String> onFailure) {
        background.run(
                () -> new RemoteFeed(new ServiceClient(feeds.http(), service, user)),
                feed -> {
                    attach(feed);
                    onAttached.run();
                },
                onFailure);
    }

    public void startDemo(String scenario, long seed) {
        prepare(
                connection.expect(Connection.Mode.SIMULATED, false, false),
                () -> simulated(new Demo(Scenario.named(scenario, home), seed, feeds)),
                runner -> page(runner, Optional.empty()),
                Runner::close);
    }

    /** @param onReady run before the first snapshot is shown */
    public void train(SimulatedSource.Setup setup, boolean hideVerdict, Runnable onReady) {
        record Ready(SimulatedSource simulator, Runner runner) {}
        prepare(
                connection.expect(Connection.Mode.SIMULATED, true, hideVerdict),
                () -> {
                    SimulatedSource simulator = new SimulatedSource(setup, feeds.profiles());
                    return new Ready(simulator, simulated(simulator));
                },
                ready -> {
                    connection.follow(ready.runner(), Optional.empty(), Optional.of(ready.simulator()));
                    onReady.run();
                },
                ready -> ready.runner().close());
    }

    public void play(ReplaySource past, UnaryOperator<Site> overrides) {
        play(past, overrides, false, replay -> () -> {});
    }

    /** Opens the drill's recording with its verdicts hidden. */
    public void playDrill(DrillFile file, Consumer<Drill> onShown) {
        play(file.cut().orElseThrow(), UnaryOperator.identity(), true, replay -> {
            Drill drill = Drill.recorded(file, replay);
            return () -> onShown.accept(drill);
        });
    }

    /** Whatever is being watched goes on until the recording has been read, and stays if it cannot be. */
    private void play(
            ReplaySource past, UnaryOperator<Site> overrides, boolean asDrill, Function<Replay, Runnable> preparation) {
        record Opened(Replay replay, Runnable onShown) {}
        BooleanSupplier wanted = connection.unchanged();
        notices.show("Reading " + past.name() + "…");
        connection.opening.set(true);
        background.run(
                () -> {
                    Replay replay = Replay.open(past, feeds.profiles(), overrides, IncidentWording::sentences);
                    try {
                        return new Opened(replay, preparation.apply(replay));
                    } catch (RuntimeException failure) {
                        replay.close();
                        throw failure;
                    }
                },
                opened -> {
                    connection.opening.set(false);
                    if (!wanted.getAsBoolean()) {
                        opened.replay().close();
                        return;
                    }
                    var unused = connection.expect(Connection.Mode.REPLAY, asDrill, asDrill);
                    connection.show(opened.replay(), past.name());
                    opened.onShown().run();
                },
                why -> {
                    connection.opening.set(false);
                    notices.show("It cannot be opened: " + why);
                });
    }

    private <T> void prepare(
            BooleanSupplier wanted, Callable<T> preparation, Consumer<T> onReady, Consumer<T> onTooLate) {
        background.run(preparation, ready -> (wanted.getAsBoolean() ? onReady : onTooLate).accept(ready), why -> {
            if (wanted.getAsBoolean()) {
                connection.disconnect();
                notices.show("The simulator could not start: " + why);
            }
        });
    }

    private void page(Runner runner, Optional<Path> state) {
        connection.follow(runner, Optional.of(Notifier.of(runner, state, feeds.http(), times.get())), Optional.empty());
    }

    private Runner simulated(InputSource source) {
        return feeds.runner(source, Optional.of(SiteHistory.scratch(source.site(), true)), true);
    }
}
