package dev.kvetch.runtime.query;

import dev.kvetch.config.site.Target;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.observation.Observation;
import dev.kvetch.model.observation.Subject;
import dev.kvetch.model.text.Aliases;
import dev.kvetch.model.topology.Placement;
import dev.kvetch.storage.history.History;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A span of history as the inputs that would bring a pipeline to the same verdicts. */
public final class HistoryExport {

    private static final long CHUNK = 120_000;
    /** An outage left no frames. It is written as two failed scrapes, and then one more at this interval. */
    private static final long FAILURE_EVERY = 30_000;

    private final SiteHistory history;
    private final Span span;

    public HistoryExport(SiteHistory history, Span span) {
        this.history = history;
        this.span = span;
    }

    public void write(Consumer<Input> sink) {
        sink.accept(new Input.SiteChanged(span.from(), history.site(), history.simulated()));
        List<Subject> replicas = subjects().stream()
                .filter(subject -> subject.device().isEmpty())
                .toList();
        BaselineLoader baselines = new BaselineLoader(history, replicas, span.from());
        replicas.forEach(subject -> baselines.of(subject, span.from()).ifPresent(sink));
        List<Input> sparse = sparse(replicas.stream().map(Subject::name).collect(Collectors.toSet()));
        List<Event> settings = history.events(span).stream()
                .filter(event -> event.kind() == Event.Kind.SETTING)
                .toList();
        Map<List<Object>, Frame> lifetimes = new HashMap<>();
        history.database
                .lifetimes(history::holds, span)
                .forEach(first -> lifetimes.put(
                        List.of(first.replica(), first.counted().time()),
                        first.counted().frame()));
        for (long from = span.from(); from < span.to(); from += CHUNK) {
            Span chunk = new Span(from, Math.min(span.to(), from + CHUNK));
            List<Input> inputs = new ArrayList<>();
            history.frames(
                    name -> true,
                    chunk,
                    History.Detail.WHOLE,
                    stored -> stored.forEach(one -> inputs.add(new Input.StoredFrame(new Observation(
                            one.subject(),
                            one.frame(),
                            Optional.ofNullable(lifetimes.get(
                                    List.<Object>of(one.replica(), one.frame().time()))),
                            settings.stream()
                                    .filter(event -> event.time() == one.frame().time()
                                            && event.source().equals(one.replica()))
                                    .toList())))));
            sparse.stream().filter(input -> chunk.holds(input.time())).forEach(inputs::add);
            inputs.stream().sorted(Comparator.comparingLong(Input::time)).forEach(sink);
        }
    }

    /** Every name by which a host could be known. Models keep theirs. */
    Aliases aliases() {
        Map<String, String> aliases = new LinkedHashMap<>();
        Map<String, Integer> counts = new HashMap<>();
        BiConsumer<String, String> hide = (kind, name) -> {
            if (!name.isEmpty()) {
                aliases.computeIfAbsent(name, unused -> kind + "-" + counts.merge(kind, 1, Integer::sum));
            }
        };
        List<Subject> subjects = subjects();
        List<Target> targets = history.site().targets();
        Stream.of(
                        targets.stream().map(Target::name),
                        subjects.stream().map(Subject::target),
                        history.incidents(span, 2000).stream().flatMap(incident -> incident.affected().stream()),
                        subjects.stream()
                                .filter(subject -> subject.device().isEmpty())
                                .map(Subject::name),
                        history.probes(span, 2000).stream().flatMap(run -> run.finding().targets().stream()))
                .flatMap(Function.identity())
                .forEach(name -> hide.accept("target", name));
        // A recording without a header knows its hosts only from its targets' names.
        List<String> hosts = Stream.concat(
                        targets.stream().map(Target::host),
                        aliases.keySet().stream()
                                .filter(name -> name.matches(".+:\\d+.*"))
                                .map(name -> name.replaceFirst("^\\w+://", "").replaceFirst(":\\d+(/.*)?$", "")))
                .toList();
        hosts.forEach(host -> hide.accept("host", host));
        subjects.forEach(
                subject -> subject.placement().label(Placement.HOST).ifPresent(host -> hide.accept("host", host)));
        targets.forEach(target -> hide.accept("pod", target.hardware().pod()));
        subjects.stream().flatMap(subject -> subject.device().stream()).forEach(device -> {
            hide.accept("host", device.host());
            device.pods().forEach(pod -> hide.accept("pod", pod));
            hide.accept("gpu", device.card().length() > 8 ? device.card() : "");
        });
        hide.accept("site", history.site().name());
        return new Aliases(aliases);
    }

    private List<Subject> subjects() {
        return history.database.subjects(history::holds, span);
    }

    private List<Input> sparse(Set<String> replicas) {
        List<Input> inputs = new ArrayList<>();
        history.events(span).forEach(event -> inputs.add(new Input.Marked(event)));
        history.database.probes(history::holds, span, 10_000).forEach(run -> inputs.add(new Input.Probed(run)));
        for (Incident incident : history.incidents(span, 2000)) {
            incident.details()
                    .responses()
                    .forEach(response -> inputs.add(new Input.Responded(
                            incident.key(), incident.sources().get(0), response)));
            for (String source : incident.affected()) {
                for (Span outage : incident.outages(source, span.to() + 1)) {
                    Span down = new Span(Math.max(span.from() + 2001, outage.from()), outage.to());
                    Problem problem = new Problem(
                            Problem.Kind.UNREACHABLE,
                            incident.cause() == Cause.UNREACHABLE
                                    ? incident.explanation().storedSymptom()
                                    : "no answer",
                            "");
                    if (down.from() < down.to()) {
                        LongStream.concat(
                                        LongStream.of(down.from() - 1950),
                                        LongStream.iterate(
                                                down.from(), time -> time < down.to(), time -> time + FAILURE_EVERY))
                                .forEach(time -> inputs.add(new Scrape.Failure(time, source, 0, problem, "")));
                        // A replica's next frame says that it is back. Other targets have no frames to show it.
                        if (!replicas.contains(source)) {
                            inputs.add(new Scrape.Failure(down.to(), source, 0, Problem.ANSWERS_AGAIN, ""));
                        }
                    }
                }
            }
        }
        return inputs;
    }
}
