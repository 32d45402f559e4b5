package dev.kvetch.ingest.frames;

import dev.kvetch.config.profile.Profiles;
import dev.kvetch.ingest.exposition.ExpositionParser;
import dev.kvetch.ingest.exposition.HostedModels;
import dev.kvetch.ingest.exposition.Samples;
import dev.kvetch.ingest.exposition.Series;
import dev.kvetch.ingest.exposition.TooManySeriesException;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Signal;
import java.util.List;
import java.util.Optional;

/** Reads from one target's scrapes what must not be sent a request, since it sleeps or is not loaded. Not thread-safe. */
public final class SleepReader {
    /** @param hosted present for a server that loads models on demand */
    public record Sleep(boolean asleep, Optional<HostedModels> hosted) {
        public static final Sleep AWAKE = new Sleep(false, Optional.empty());
    }

    private final Profiles profiles;
    private final ExpositionParser parser;
    private List<Series> laidOut = List.of();
    private Layout layout = Layout.EMPTY;

    public SleepReader(Profiles profiles) {
        this.profiles = profiles;
        this.parser = new ExpositionParser(profiles::wants);
    }

    public Sleep read(byte[] body) {
        Samples samples;
        try {
            samples = parser.parse(body);
        } catch (TooManySeriesException unreadable) {
            return Sleep.AWAKE;
        }
        if (!samples.series().equals(laidOut)) {
            laidOut = samples.series();
            layout = Layout.of(laidOut, profiles);
        }
        double[] values = samples.values();
        boolean asleep = layout.replicas().values().stream()
                .anyMatch(replica ->
                        replica.readGauges(values, new Frame.Builder(0, 0)).get(Signal.ASLEEP) > 0);
        return new Sleep(asleep, HostedModels.in(laidOut));
    }
}
