package dev.kvetch.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.kvetch.codec.Stored;
import dev.kvetch.codec.StoredFrame;
import dev.kvetch.model.Event;
import dev.kvetch.model.Memory;
import dev.kvetch.model.Observation;
import dev.kvetch.model.ProbeRun;
import dev.kvetch.model.Problem;
import dev.kvetch.model.Quantiles;
import dev.kvetch.model.Signal;
import dev.kvetch.model.Slo;
import dev.kvetch.model.Subject;
import dev.kvetch.model.Text;
import dev.kvetch.model.Unit;
import dev.kvetch.profile.Access;
import dev.kvetch.profile.Address;
import dev.kvetch.profile.Quantities;
import dev.kvetch.profile.Site;
import dev.kvetch.profile.Target;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The lines of a recording, which docs/history.md describes. One instance serves one file, in order. */
final class EntryJson {
    private record Host(String name, String host, Target.Hardware hardware) {}

    private record Settings(
            String name,
            Slo slo,
            double interval,
            double window,
            OptionalDouble gpuPrice,
            Quantiles.Method percentiles,
            List<Host> targets) {}

    private record Baseline(String model, List<StoredFrame> lately, List<StoredFrame> longAgo) {}

    private record Extras(Optional<StoredFrame> lifetime, List<Event> changes) {}

    private final Map<String, Subject> subjects = new HashMap<>();
    private boolean begun;

    /** A frame brings a line that describes its subject, when that is new. */
    List<ObjectNode> write(Entry entry) {
        ObjectNode line = JsonMapper.shared().createObjectNode().put("t", entry.time());
        if (entry instanceof Scrape.Body body) {
            line.put("source", body.source()).put("body", new String(body.text(), UTF_8));
        } else if (entry instanceof Scrape.Failure failure) {
            line.put("source", failure.source())
                    .put("error", failure.problem().what())
                    .put("seconds", failure.seconds())
                    .put("engine", failure.engine())
                    .set("problem", Stored.tree(failure.problem()));
        } else if (entry instanceof Entry.Terms terms) {
            line.put("kind", begun ? "site" : "header")
                    .put("version", RecordingReader.VERSION)
                    .put("simulated", terms.simulated())
                    .set("site", Stored.tree(settings(terms.site())));
            begun = true;
        } else if (entry instanceof Entry.Framed framed) {
            return frame(framed.observation(), line);
        } else if (entry instanceof Entry.Recalled recalled) {
            Memory memory = recalled.memory();
            line.put("kind", "baseline")
                    .put("replica", memory.replica())
                    .set(
                            "baseline",
                            Stored.tree(new Baseline(
                                    memory.model(),
                                    memory.lately().stream()
                                            .map(StoredFrame::of)
                                            .toList(),
                                    memory.longAgo().stream()
                                            .map(StoredFrame::of)
                                            .toList())));
        } else if (entry instanceof Entry.Probed probed) {
            line.put("kind", "probe").set("probe", Stored.tree(probed.run().withoutText()));
        } else if (entry instanceof Entry.Marked marked) {
            line.put("kind", "note")
                    .put("about", marked.event().source())
                    .put("type", marked.event().kind().name().toLowerCase(Locale.ROOT))
                    .put("text", marked.event().text());
        } else if (entry instanceof Entry.Seam seam) {
            line.put("kind", "seam").set("seam", Stored.tree(seam));
        } else if (entry instanceof Entry.Found found) {
            line.put("kind", "found").set("found", Stored.tree(found));
        } else {
            line.put("kind", "clock");
        }
        return List.of(line);
    }

    /**
     * Empty for a kind of line that is unknown or brings nothing by itself.
     *
     * @throws JacksonException or another runtime exception, when a known kind lacks its parts
     */
    Optional<Entry> read(String kind, long time, Function<String, JsonNode> field) {
        Function<String, String> text =
                name -> Text.line(field.apply(name).asString(""), name.equals("text") ? 2000 : 300);
        return switch (kind) {
            case "", "scrape" ->
                Optional.of(
                        field.apply("body").isString()
                                ? new Scrape.Body(
                                        time,
                                        text.apply("source"),
                                        0,
                                        field.apply("body").asString().getBytes(UTF_8))
                                : new Scrape.Failure(
                                        time,
                                        text.apply("source"),
                                        field.apply("seconds").asDouble(0),
                                        field.apply("problem").isObject()
                                                ? printable(field.apply("problem"), Problem.class)
                                                : new Problem(
                                                        Problem.Kind.UNREACHABLE,
                                                        text.apply("error").isEmpty()
                                                                ? "no answer"
                                                                : text.apply("error"),
                                                        ""),
                                        text.apply("engine")));
            case "header", "site" ->
                Optional.of(field.apply("site"))
                        .filter(JsonNode::isObject)
                        .map(site -> new Entry.Terms(
                                time,
                                site(printable(site, Settings.class)),
                                field.apply("simulated").asBoolean(false)));
            case "subject" -> {
                Subject subject = printable(field.apply("subject"), Subject.class);
                subjects.put(subject.name(), subject);
                yield Optional.empty();
            }
            case "frame" -> {
                Extras extras = field.apply("extras").isObject()
                        ? printable(field.apply("extras"), Extras.class)
                        : new Extras(Optional.empty(), List.of());
                yield Optional.of(new Entry.Framed(new Observation(
                        requireNonNull(subjects.get(text.apply("of"))),
                        Stored.read(field.apply("frame"), StoredFrame.class).frame(),
                        extras.lifetime().map(StoredFrame::frame),
                        extras.changes())));
            }
            case "baseline" -> {
                Baseline baseline = printable(field.apply("baseline"), Baseline.class);
                yield Optional.of(new Entry.Recalled(
                        time,
                        new Memory(
                                text.apply("replica"),
                                baseline.model(),
                                baseline.lately().stream()
                                        .map(StoredFrame::frame)
                                        .toList(),
                                baseline.longAgo().stream()
                                        .map(StoredFrame::frame)
                                        .toList())));
            }
            case "probe" ->
                Optional.of(new Entry.Probed(
                        printable(field.apply("probe"), ProbeRun.class).checked()));
            case "note" ->
                Optional.of(new Entry.Marked(new Event(
                        time,
                        text.apply("about"),
                        Stream.of(Event.Kind.values())
                                .filter(type -> type.name().equalsIgnoreCase(text.apply("type")))
                                .findFirst()
                                .orElse(Event.Kind.NOTE),
                        text.apply("text"))));
            case "seam" -> Optional.of(printable(field.apply("seam"), Entry.Seam.class));
            case "found" -> Optional.of(printable(field.apply("found"), Entry.Found.class));
            case "clock" -> Optional.of(new Entry.ClockJump(time));
            default -> Optional.empty();
        };
    }

    private List<ObjectNode> frame(Observation observation, ObjectNode line) {
        ObjectNode description = line.deepCopy().put("kind", "subject");
        line.put("kind", "frame")
                .put("of", observation.replica())
                .set("frame", Stored.tree(StoredFrame.of(observation.frame())));
        if (observation.lifetime().isPresent() || !observation.changes().isEmpty()) {
            line.set(
                    "extras",
                    Stored.tree(new Extras(observation.lifetime().map(StoredFrame::of), observation.changes())));
        }
        return observation.subject().equals(subjects.put(observation.replica(), observation.subject()))
                ? List.of(line)
                : List.of(description.set("subject", Stored.tree(observation.subject())), line);
    }

    /** A file from elsewhere must not be able to steer a terminal. */
    private static <T extends Record> T printable(JsonNode json, Class<T> type) {
        return Stored.read(Texts.replaced(json, "", (key, text) -> Text.printable(text)), type);
    }

    private static Settings settings(Site site) {
        return new Settings(
                site.name(),
                site.slo(),
                site.interval().toMillis() / 1000.0,
                site.window().toMillis() / 1000.0,
                site.gpuPrice(),
                site.percentiles(),
                site.targets().stream()
                        .map(target -> new Host(target.name(), target.host(), target.hardware()))
                        .toList());
    }

    private static Site site(Settings settings) {
        List<Target> targets = settings.targets().stream()
                .map(known -> new Target(
                        known.name(),
                        Optional.of(new Address(
                                new HttpUrl.Builder()
                                        .scheme("http")
                                        .host(known.host())
                                        .addPathSegment(known.name())
                                        .build(),
                                Optional.empty())),
                        Access.OPEN,
                        known.hardware()))
                .toList();
        // Only a KPI that is a signal can have a limit; this throws for any other.
        settings.slo().limits().forEach(limit -> {
            var unused = Signal.valueOf(limit.kpi().name());
        });
        return new Site(
                settings.name(),
                Target.distinct(targets),
                settings.slo(),
                Site.parseInterval(Quantities.format(Unit.SECONDS, settings.interval())),
                Site.parseWindow(Quantities.format(Unit.SECONDS, settings.window())),
                settings.gpuPrice(),
                settings.percentiles(),
                Optional.empty());
    }
}
