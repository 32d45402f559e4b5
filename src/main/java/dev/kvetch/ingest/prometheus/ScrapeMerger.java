package dev.kvetch.ingest.prometheus;

import dev.kvetch.config.profile.LabelMatcher;
import dev.kvetch.config.site.Access;
import dev.kvetch.config.site.Address;
import dev.kvetch.config.site.Declared;
import dev.kvetch.config.site.Target;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.text.Text;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import okhttp3.HttpUrl;

/** Passes stored scrapes on, each once and in time order, under the names of their targets. */
final class ScrapeMerger {
    /** A scrape that is written to a remote store can arrive in parts. It is taken as whole once it is this old. */
    private static final long SETTLED_MILLIS = 10_000;

    private static final class Followed {
        Target target;
        final Instance instance;
        long delivered;
        int lines;

        Followed(Target target, Instance instance) {
            this.target = target;
            this.instance = instance;
        }
    }

    private final Target source;
    private final List<LabelMatcher> selector;
    private final List<Target> direct;
    private final Function<Map<String, String>, Declared> declared;
    private final PrometheusSource.Listener listener;
    private final Map<String, Followed> byName = new LinkedHashMap<>();
    private final Deque<Long> gaps = new ArrayDeque<>();
    private boolean changed = true;

    /**
     * @param direct the site's own targets, whose past goes under their names
     * @param declared reads a target's labels
     */
    ScrapeMerger(
            Target source,
            List<Target> direct,
            Function<Map<String, String>, Declared> declared,
            PrometheusSource.Listener listener) {
        this.declared = declared;
        this.source = source;
        this.selector = LabelMatcher.parse(source.discovery().orElseThrow().selector());
        this.direct = direct;
        this.listener = listener;
    }

    /** The usual milliseconds between two scrapes of one target; empty until two have been seen. */
    OptionalLong cadence() {
        return gaps.stream()
                .mapToLong(Long::longValue)
                .sorted()
                .skip(gaps.size() / 2)
                .findFirst();
    }

    /** Whether the site scrapes it by itself. */
    boolean isDirect(Instance instance) {
        return !direct.isEmpty() && directInstances().contains(instance);
    }

    Set<Instance> directInstances() {
        return byName.values().stream()
                .filter(one -> direct.contains(one.target))
                .map(one -> one.instance)
                .collect(Collectors.toSet());
    }

    /** The names of the site's own targets that have been given a past. */
    List<String> filledIn() {
        return byName.values().stream()
                .filter(one -> one.delivered > 0 && direct.contains(one.target))
                .map(one -> one.target.name())
                .toList();
    }

    Set<Instance> instancesOf(Predicate<String> names) {
        return byName.values().stream()
                .filter(one -> names.test(one.target.name()))
                .map(one -> one.instance)
                .collect(Collectors.toSet());
    }

    /** @param now the time from which a scrape's age counts */
    void samples(List<ScrapeBuilder> targets, List<Event> changes, Span span, long now) {
        Map<String, String> podsByTarget = new LinkedHashMap<>();
        List<Input> inputs = new ArrayList<>();
        for (ScrapeBuilder rebuilt : targets) {
            Followed followed = follow(rebuilt.instance(), rebuilt.labels().getOrDefault("pod", ""), rebuilt.variant());
            podsByTarget.put(followed.target.name(), rebuilt.labels().getOrDefault("pod", ""));
            describe(followed, rebuilt);
            for (ScrapeBuilder.Page page : rebuilt.pages(Math.max(span.from(), followed.delivered))) {
                if (page.text().isPresent() && page.lines() < followed.lines && now - page.time() < SETTLED_MILLIS) {
                    break;
                }
                if (followed.delivered > 0) {
                    gaps.add(page.time() - followed.delivered);
                }
                if (gaps.size() > 50) {
                    gaps.removeFirst();
                }
                followed.delivered = page.time();
                followed.lines = page.lines();
                inputs.add(page.as(followed.target.name()));
            }
        }
        changes.forEach(change -> inputs.add(new Input.Marked(underTargets(change, podsByTarget))));
        send(inputs, inputs.stream().mapToLong(Input::time).min().orElse(span.to()));
    }

    /** A pod's target has the pod's name, unless it is one of the site's own. */
    private static Event underTargets(Event change, Map<String, String> podsByTarget) {
        List<String> names = podsByTarget.keySet().stream()
                .filter(name -> change.replicas().contains(podsByTarget.get(name)))
                .toList();
        return names.isEmpty() ? change : change.concerning(names);
    }

    void summaries(Collection<Instance> instances, Summaries summaries, long time) {
        send(
                instances.stream()
                        .flatMap(instance -> summaries
                                .page(instance)
                                .map(page -> page.as(follow(instance, summaries.pod(instance), "")
                                        .target
                                        .name()))
                                .stream())
                        .toList(),
                time);
    }

    /** It changes between summary and detail, and what was known of it no longer fits. */
    void forgetPast(Instance instance, long time) {
        byName.values().stream().filter(one -> one.instance.equals(instance)).forEach(one -> {
            one.delivered = 0;
            one.lines = 0;
            listener.input(new Input.SourceChanged(time, one.target.name(), true));
        });
    }

    /** Drops the targets whose last scrape is older than this, and those of instances that are gone. */
    void retain(Predicate<Instance> present, long silentSince, long time) {
        changed |= byName.values()
                .removeIf(one -> !direct.contains(one.target)
                        && (!present.test(one.instance) || (one.delivered > 0 && one.delivered < silentSince)));
        send(List.of(), time);
    }

    private void describe(Followed followed, ScrapeBuilder rebuilt) {
        Target known = followed.target;
        if (!direct.contains(known)) {
            followed.target = source.found(
                            known.name(),
                            known.server(),
                            known.access(),
                            known.hardware().pod())
                    .withDiscovered(declared.apply(rebuilt.labels()).over(known.declared()))
                    .storedUnder(rebuilt.stored(selector));
            changed |= !followed.target.equals(known);
        }
    }

    private void send(List<? extends Input> inputs, long time) {
        if (changed) {
            changed = false;
            listener.targets(byName.values().stream().map(one -> one.target).toList(), time);
        }
        inputs.stream().sorted(Comparator.comparingLong(Input::time)).forEach(listener::input);
    }

    private Followed follow(Instance instance, String pod, String variant) {
        Optional<Target> own = direct.stream()
                .filter(target -> variant.isEmpty()
                        && (target.name().equals(instance.address())
                                || (!pod.isEmpty()
                                        && (target.name().equals(pod)
                                                || target.hardware().pod().equals(pod)))
                                || target.address()
                                        .filter(address -> loopbackAsOne(address.shortName())
                                                .equals(loopbackAsOne(instance.address())))
                                        .isPresent()))
                .findFirst();
        String base = pod.isEmpty() ? instance.address() : pod;
        String plain = own.map(Target::name).orElse(Text.line(base + (variant.isEmpty() ? "" : "/" + variant), 120));
        Followed known = byName.get(plain);
        // One pod may have two ports that are scraped, and one address two jobs.
        String name = known == null
                        || known.instance.equals(instance)
                        || known.instance.address().equals(instance.address())
                        || (!pod.isEmpty()
                                && !known.instance.host().equals(instance.host())
                                && known.instance.job().equals(instance.job()))
                ? plain
                : Text.line(plain + "/" + instance.address(), 160);
        Followed followed = byName.get(name);
        if (followed == null || (!followed.instance.address().equals(instance.address()) && own.isEmpty())) {
            followed = new Followed(
                    own.orElseGet(() -> source.found(
                            name,
                            addressOf(instance, name),
                            Access.OPEN.withProxy(source.access().proxy()),
                            pod)),
                    instance);
            byName.put(name, followed);
            changed = true;
        }
        return followed;
    }

    /** Only a probe that the operator aims at it goes there. An instance's label need not be an address at all. */
    private static Address addressOf(Instance instance, String name) {
        HttpUrl url =
                instance.address().matches("[\\w.:\\[\\]-]+") ? HttpUrl.parse("http://" + instance.address()) : null;
        HttpUrl base = url != null
                ? url
                : new HttpUrl.Builder().scheme("http").host("unknown.invalid").build();
        return new Address(
                base,
                Optional.of(base.newBuilder()
                        .addPathSegment("metrics")
                        .addQueryParameter("of", name)
                        .build()));
    }

    private static String loopbackAsOne(String address) {
        return address.replaceFirst("^localhost:", "127.0.0.1:");
    }
}
