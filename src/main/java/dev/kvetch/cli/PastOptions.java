package dev.kvetch.cli;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.model.metric.Span;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.runtime.query.SiteHistory;
import dev.kvetch.runtime.run.Replay;
import dev.kvetch.runtime.run.ReplaySource;
import java.io.IOException;
import java.time.Duration;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The past that a question of capacity is about: a recording, a span of a Prometheus, or of history. */
final class PastOptions {
    private static final int LONGEST_DAYS = 93;

    @Mixin
    ReplayOptions source = new ReplayOptions();

    @Mixin
    SpanOptions span = new SpanOptions();

    @Option(
            names = "--last",
            paramLabel = "TIME",
            description = "In place of --from: day, week, month, or a time such as 6h.")
    @Nullable
    String last;

    @Option(names = "--history", description = "Read history, even though the site has a Prometheus.")
    boolean fromHistory;

    @Mixin
    AnalysisOptions analysis = new AnalysisOptions();

    /** Whether the span's start was left open. */
    boolean isOpen() {
        return span.from == null && last == null;
    }

    /**
     * @param usual how far back a Prometheus or history is read when the start is left open
     * @param answer is given the past, which is closed afterwards, and the span of it that was asked for
     */
    <T> T ask(Shell shell, Function<Site, Duration> usual, BiFunction<SiteHistory, Span, T> answer) throws IOException {
        Profiles profiles = Profiles.load(shell.home());
        Site site = analysis.site(profiles);
        if (span.from != null && last != null) {
            throw new ConfigException("give --from or --last, not both");
        }
        if (fromHistory && (source.recording != null || source.prometheus.url != null)) {
            throw new ConfigException("--history takes the place of a recording or --prometheus");
        }
        if (source.recording != null && source.prometheus.url == null) {
            return ofReplay(
                    ReplaySource.of(source.recording), replay -> within(replay.span(), shell), profiles, answer);
        }
        Span asked = within(new Span(0, System.currentTimeMillis()), shell);
        Span wanted = isOpen() ? Span.ending(asked.to(), usual.apply(site)) : asked;
        if (wanted.length().toDays() > LONGEST_DAYS) {
            throw new ConfigException("the span may last " + LONGEST_DAYS + " days at most");
        }
        if (fromHistory
                || (source.prometheus.url == null && site.targets().stream().noneMatch(Target::isPrometheus))) {
            return ofHistory(site, wanted, shell, answer);
        }
        ReplaySource stored = ReplaySource.ofLongSpan(
                source.prometheus(analysis, profiles, shell),
                wanted,
                shell.times().span(wanted),
                profiles,
                new Progress(shell, "Reading Prometheus"));
        return ofReplay(stored, replay -> wanted, profiles, answer);
    }

    private <T> T ofReplay(
            ReplaySource from, Function<Replay, Span> part, Profiles profiles, BiFunction<SiteHistory, Span, T> answer)
            throws IOException {
        try (Replay replay = Replay.open(from, profiles, analysis.overrides(profiles), IncidentWording::sentences)) {
            return answer.apply(replay.history(), part.apply(replay));
        }
    }

    private <T> T ofHistory(Site site, Span wanted, Shell shell, BiFunction<SiteHistory, Span, T> answer) {
        try (SiteHistory history = SiteHistory.readOnly(shell.home(), site)) {
            long begins = history.begins()
                    .orElseThrow(() -> new CommandFailure(history.failure()
                            .orElse("history holds nothing" + (site.targets().isEmpty() ? "" : " of this site")
                                    + "; name a recording, or a Prometheus with --prometheus URL")));
            // With the start left open, nobody asks about the time before Kvetch first watched.
            T found = answer.apply(
                    history,
                    isOpen() && begins < wanted.to()
                            ? new Span(Math.max(wanted.from(), begins - 1), wanted.to())
                            : wanted);
            history.failure().ifPresent(why -> {
                throw new CommandFailure(why);
            });
            return found;
        }
    }

    private Span within(Span all, Shell shell) {
        Span asked = span.within(all, shell.times());
        Span wanted = Flags.parse("--last", last, PastOptions::length)
                .map(length -> new Span(Math.max(all.from(), asked.to() - length.toMillis()), asked.to()))
                .orElse(asked);
        if (wanted.from() >= wanted.to()) {
            throw new ConfigException(
                    all.from() == 0
                            ? "--from lies in the future"
                            : "the recording holds nothing of that span; it covers "
                                    + shell.times().span(all));
        }
        return wanted;
    }

    private static Duration length(String text) {
        return switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "day" -> Duration.ofDays(1);
            case "week" -> Duration.ofDays(7);
            case "month" -> Duration.ofDays(30);
            default -> Quantities.duration(text, Duration.ofSeconds(10), Duration.ofDays(LONGEST_DAYS));
        };
    }
}
