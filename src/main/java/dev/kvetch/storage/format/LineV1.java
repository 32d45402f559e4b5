package dev.kvetch.storage.format;

import static dev.kvetch.storage.format.FormatJson.each;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.incident.Response;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.observation.Observation;
import dev.kvetch.model.observation.SavedBaseline;
import dev.kvetch.model.observation.Subject;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The lines of a recording, which docs/history.md describes. */
public sealed interface LineV1 extends StoredRecord {
    int VERSION = 1;

    record BodyLine(
            @JsonProperty("t") long t,
            @JsonProperty("source") String source,
            @JsonProperty("body") String body) implements LineV1 {}

    record FailureLine(
            @JsonProperty("t") long t,
            @JsonProperty("source") String source,
            @JsonProperty("error") String error,
            @JsonProperty("seconds") double seconds,
            @JsonProperty("engine") String engine,
            @JsonProperty("problem") Optional<ProblemV1> problem)
            implements LineV1 {
        /** Another program's recording may give {@code error} alone. */
        public Problem toProblem(IdMapper ids) {
            return problem.map(given -> given.toModel(ids))
                    .orElseGet(() -> new Problem(Problem.Kind.UNREACHABLE, error.isEmpty() ? "no answer" : error, ""));
        }
    }

    record SiteLine(
            @JsonProperty("t") long t,
            @JsonProperty("kind") String kind,
            @JsonProperty("version") int version,
            @JsonProperty("simulated") boolean simulated,
            @JsonProperty("site") Optional<SiteV1> site)
            implements LineV1 {}

    record SubjectLine(
            @JsonProperty("t") long t,
            @JsonProperty("kind") String kind,
            @JsonProperty("subject") SubjectV1 subject) implements LineV1 {}

    record FrameLine(
            @JsonProperty("t") long t,
            @JsonProperty("kind") String kind,
            @JsonProperty("of") String of,
            @JsonProperty("frame") FrameV1 frame,

            @JsonInclude(JsonInclude.Include.NON_ABSENT) @JsonProperty("extras")
            Optional<ExtrasV1> extras)
            implements LineV1 {
        public static FrameLine from(Observation seen, IdMapper ids) {
            ExtrasV1 extras = new ExtrasV1(
                    seen.lifetime().map(counted -> FrameV1.from(counted, ids)),
                    each(seen.changes(), change -> EventV1.from(change, ids)));
            return new FrameLine(
                    seen.frame().time(),
                    "frame",
                    seen.replica(),
                    FrameV1.from(seen.frame(), ids),
                    extras.equals(ExtrasV1.NONE) ? Optional.empty() : Optional.of(extras));
        }

        public Observation toModel(Subject subject, IdMapper ids) {
            ExtrasV1 given = extras.orElse(ExtrasV1.NONE);
            return new Observation(
                    subject,
                    frame.frame(),
                    given.lifetime().map(FrameV1::frame),
                    each(given.changes(), change -> change.toModel(ids)));
        }
    }

    record BaselineLine(
            @JsonProperty("t") long t,
            @JsonProperty("kind") String kind,
            @JsonProperty("replica") String replica,
            @JsonProperty("baseline") BaselineV1 baseline)
            implements LineV1 {
        public static BaselineLine from(long time, SavedBaseline saved, IdMapper ids) {
            return new BaselineLine(
                    time,
                    "baseline",
                    saved.replica(),
                    new BaselineV1(
                            saved.model(),
                            each(saved.lately(), frame -> FrameV1.from(frame, ids)),
                            each(saved.longAgo(), frame -> FrameV1.from(frame, ids))));
        }

        public SavedBaseline toModel() {
            return new SavedBaseline(
                    replica,
                    baseline.model(),
                    each(baseline.lately(), FrameV1::frame),
                    each(baseline.longAgo(), FrameV1::frame));
        }
    }

    record ProbingLine(
            @JsonProperty("t") long t,
            @JsonProperty("kind") String kind,
            @JsonProperty("replica") String replica,
            @JsonProperty("at_once") int atOnce)
            implements LineV1 {}

    record ProbeLine(
            @JsonProperty("t") long t,
            @JsonProperty("kind") String kind,
            @JsonProperty("probe") ProbeV1 probe) implements LineV1 {}

    record NoteLine(
            @JsonProperty("t") long t,
            @JsonProperty("kind") String kind,
            @JsonProperty("about") String about,
            @JsonProperty("type") String type,
            @JsonProperty("text") String text,

            @JsonProperty("by") @JsonInclude(JsonInclude.Include.NON_EMPTY)
            String by,

            @JsonProperty("replicas") @JsonInclude(JsonInclude.Include.NON_ABSENT)
            Optional<List<String>> replicas)
            implements LineV1 {
        public static NoteLine from(Event event, IdMapper ids) {
            return new NoteLine(
                    event.time(),
                    "note",
                    event.source(),
                    ids.id(IdTable.EVENT, event.kind()),
                    event.text(),
                    event.by(),
                    EventV1.from(event, ids).replicas());
        }

        public Event toModel(IdMapper ids) {
            return new EventV1(t, about, type, text, Optional.of(by), replicas).toModel(ids);
        }
    }

    record ResponseLine(
            @JsonProperty("t") long t,
            @JsonProperty("kind") String kind,
            @JsonProperty("incident") String incident,
            @JsonProperty("about") String about,
            @JsonProperty("type") String type,
            @JsonProperty("text") String text,
            @JsonProperty("by") String by)
            implements LineV1 {
        public static ResponseLine from(String incident, String source, Response response, IdMapper ids) {
            return new ResponseLine(
                    response.at(),
                    "response",
                    incident,
                    source,
                    ids.id(IdTable.RESPONSE, response.kind()),
                    response.text(),
                    response.by());
        }

        public Response toModel(IdMapper ids) {
            return new DetailsV2.ResponseV2(t, by, type, text).toModel(ids);
        }
    }

    record SourceChangeLine(
            @JsonProperty("t") long t,
            @JsonProperty("kind") String kind,
            @JsonProperty("seam") SourceChangeV1 change) implements LineV1 {}

    record FoundLine(
            @JsonProperty("t") long t,
            @JsonProperty("kind") String kind,
            @JsonProperty("found") FoundV1 found) implements LineV1 {}

    record ClockLine(
            @JsonProperty("t") long t, @JsonProperty("kind") String kind) implements LineV1 {}

    /** One of an unknown kind is read as unreachable, and keeps its wording. */
    record ProblemV1(
            @JsonProperty("kind") String kind,
            @JsonProperty("what") String what,
            @JsonProperty("advice") String advice) {
        private static final Pattern WITH_DETAIL = Pattern.compile("(?s)(.*?) \\((.+)\\)");

        /** Version 1 has no field for the reason, and tells these by their words. */
        private static final Map<Problem.Reason, String> FIXED_WORDS = Map.of(
                Problem.Reason.ONLY_A_PROXY,
                "it is a proxy with no metrics",
                Problem.Reason.ANSWERS_AGAIN,
                "it answers again");

        public static ProblemV1 from(Problem problem, IdMapper ids) {
            return new ProblemV1(
                    ids.id(IdTable.PROBLEM, problem.kind()),
                    FIXED_WORDS.getOrDefault(problem.reason(), problem.what()),
                    problem.advice());
        }

        public Problem toModel(IdMapper ids) {
            Problem.Kind known = ids.find(IdTable.PROBLEM, kind).orElse(Problem.Kind.UNREACHABLE);
            Problem.Reason reason = FIXED_WORDS.keySet().stream()
                    .filter(one -> what.equals(FIXED_WORDS.get(one)))
                    .findFirst()
                    .orElse(Problem.Reason.OTHER);
            Matcher parts = WITH_DETAIL.matcher(what);
            Problem problem = parts.matches()
                    ? new Problem(known, parts.group(1), advice).withDetail(parts.group(2))
                    : new Problem(known, what, advice);
            return problem.withReason(reason);
        }
    }

    record ExtrasV1(
            @JsonProperty("lifetime") Optional<FrameV1> lifetime,
            @JsonProperty("changes") List<EventV1> changes) {
        static final ExtrasV1 NONE = new ExtrasV1(Optional.empty(), List.of());
    }

    record BaselineV1(
            @JsonProperty("model") String model,
            @JsonProperty("lately") List<FrameV1> lately,
            @JsonProperty("long_ago") List<FrameV1> longAgo) {}

    record SourceChangeV1(
            @JsonProperty("time") long time,
            @JsonProperty("source") String source,
            @JsonProperty("afresh") boolean forgetPast) {}

    record FoundV1(
            @JsonProperty("time") long time,
            @JsonProperty("source") String source,
            @JsonProperty("finder") String method,
            @JsonProperty("count") int count,
            @JsonProperty("joined") List<String> joined,
            @JsonProperty("left") List<String> left) {}
}
