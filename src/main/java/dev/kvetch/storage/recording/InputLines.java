package dev.kvetch.storage.recording;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.kvetch.ingest.input.Input;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.observation.Subject;
import dev.kvetch.model.text.Text;
import dev.kvetch.storage.format.FormatJson;
import dev.kvetch.storage.format.IdMapper;
import dev.kvetch.storage.format.LineV1;
import dev.kvetch.storage.format.ProbeV1;
import dev.kvetch.storage.format.SiteV1;
import dev.kvetch.storage.format.SubjectV1;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Turns inputs into the lines of a recording, and back. One instance serves one file, in order. */
final class InputLines {
    private final IdMapper ids = new IdMapper();
    private final Map<String, Subject> subjects = new HashMap<>();
    private boolean begun;

    /** A frame brings a line that describes its subject, when that is new. */
    List<LineV1> write(Input input) {
        if (input instanceof Input.StoredFrame framed) {
            Subject subject = framed.observation().subject();
            if (!subject.equals(subjects.put(subject.name(), subject))) {
                return List.of(
                        new LineV1.SubjectLine(input.time(), "subject", SubjectV1.from(subject, ids)), line(input));
            }
        }
        return List.of(line(input));
    }

    /**
     * Empty for a kind of line that is unknown or brings nothing by itself.
     *
     * @throws JacksonException or another runtime exception, when a known kind lacks its parts
     */
    Optional<Input> read(String kind, ObjectNode json) {
        long time = (long) json.path("t").asDouble(0);
        normalise(json.put("t", time).put("kind", kind));
        return switch (kind) {
            case "", "scrape" -> Optional.of(scrape(json));
            case "header", "site" -> {
                var line = FormatJson.read(json, LineV1.SiteLine.class);
                yield line.site().map(site -> new Input.SiteChanged(time, site.toModel(ids), line.simulated()));
            }
            case "subject" -> {
                Subject subject = FormatJson.read(json, LineV1.SubjectLine.class)
                        .subject()
                        .toModel(ids);
                subjects.put(subject.name(), subject);
                yield Optional.empty();
            }
            case "frame" -> {
                var line = FormatJson.read(json, LineV1.FrameLine.class);
                yield Optional.of(new Input.StoredFrame(line.toModel(requireNonNull(subjects.get(line.of())), ids)));
            }
            case "baseline" ->
                Optional.of(new Input.BaselineLoaded(
                        time, FormatJson.read(json, LineV1.BaselineLine.class).toModel()));
            case "probe" ->
                Optional.of(new Input.Probed(
                        FormatJson.read(json, LineV1.ProbeLine.class).probe().toModel(ids)));
            case "probing" -> {
                var line = FormatJson.read(json, LineV1.ProbingLine.class);
                yield Optional.of(new Input.Probing(time, line.replica(), line.atOnce()));
            }
            case "note" ->
                Optional.of(new Input.Marked(
                        FormatJson.read(json, LineV1.NoteLine.class).toModel(ids)));
            case "response" -> {
                var line = FormatJson.read(json, LineV1.ResponseLine.class);
                yield Optional.of(new Input.Responded(line.incident(), line.about(), line.toModel(ids)));
            }
            case "seam" -> {
                var sourceChanged =
                        FormatJson.read(json, LineV1.SourceChangeLine.class).change();
                yield Optional.of(new Input.SourceChanged(
                        sourceChanged.time(), sourceChanged.source(), sourceChanged.forgetPast()));
            }
            case "found" -> {
                var found = FormatJson.read(json, LineV1.FoundLine.class).found();
                yield Optional.of(new Input.Discovered(
                        found.time(), found.source(), found.method(), found.count(), found.joined(), found.left()));
            }
            case "clock" -> Optional.of(new Input.ClockJump(time));
            default -> Optional.empty();
        };
    }

    private LineV1 line(Input input) {
        long time = input.time();
        if (input instanceof Scrape.Body body) {
            return new LineV1.BodyLine(time, body.source(), new String(body.text(), UTF_8));
        } else if (input instanceof Scrape.Failure failure) {
            return new LineV1.FailureLine(
                    time,
                    failure.source(),
                    failure.problem().what(),
                    failure.seconds(),
                    failure.engine(),
                    Optional.of(LineV1.ProblemV1.from(failure.problem(), ids)));
        } else if (input instanceof Input.SiteChanged changed) {
            String kind = begun ? "site" : "header";
            begun = true;
            return new LineV1.SiteLine(
                    time, kind, LineV1.VERSION, changed.simulated(), Optional.of(SiteV1.from(changed.site(), ids)));
        } else if (input instanceof Input.StoredFrame framed) {
            return LineV1.FrameLine.from(framed.observation(), ids);
        } else if (input instanceof Input.BaselineLoaded loaded) {
            return LineV1.BaselineLine.from(time, loaded.baseline(), ids);
        } else if (input instanceof Input.Probing probing) {
            return new LineV1.ProbingLine(time, "probing", probing.replica(), probing.atOnce());
        } else if (input instanceof Input.Probed probed) {
            return new LineV1.ProbeLine(time, "probe", ProbeV1.from(probed.run(), ids));
        } else if (input instanceof Input.Marked marked) {
            return LineV1.NoteLine.from(marked.event(), ids);
        } else if (input instanceof Input.Responded responded) {
            return LineV1.ResponseLine.from(responded.incident(), responded.source(), responded.response(), ids);
        } else if (input instanceof Input.SourceChanged sourceChanged) {
            return new LineV1.SourceChangeLine(
                    time, "seam", new LineV1.SourceChangeV1(time, sourceChanged.source(), sourceChanged.forgetPast()));
        } else if (input instanceof Input.Discovered found) {
            return new LineV1.FoundLine(
                    time,
                    "found",
                    new LineV1.FoundV1(
                            time, found.source(), found.method(), found.count(), found.joined(), found.left()));
        }
        return new LineV1.ClockLine(time, "clock");
    }

    private Scrape scrape(ObjectNode json) {
        if (json.path("body").isString()) {
            var line = FormatJson.read(json, LineV1.BodyLine.class);
            return new Scrape.Body(line.t(), line.source(), 0, line.body().getBytes(UTF_8));
        }
        var line = FormatJson.read(json, LineV1.FailureLine.class);
        return new Scrape.Failure(line.t(), line.source(), line.seconds(), line.toProblem(ids), line.engine());
    }

    /** Other programs write recordings too. They may leave fields out, and must not be able to steer a terminal. */
    private static void normalise(ObjectNode json) {
        for (String key :
                List.of("source", "error", "engine", "of", "replica", "about", "type", "text", "by", "incident")) {
            json.put(key, Text.line(json.path(key).asString(""), key.equals("text") ? 2000 : 300));
        }
        for (String key : List.of("problem", "site", "subject", "extras", "baseline", "probe", "seam", "found")) {
            if (json.path(key).isObject()) {
                JsonTexts.replaced(json.path(key), key, (unused, text) -> Text.printable(text));
            } else {
                json.remove(key);
            }
        }
        json.put("seconds", json.path("seconds").asDouble(0))
                .put("version", json.path("version").asInt(1))
                .put("simulated", json.path("simulated").asBoolean(false));
    }
}
