package dev.kvetch.ui.state;

import static java.util.Objects.requireNonNull;

import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.status.Focus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.runtime.query.HistoryReader;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The trends of scopes other than the one in view, such as each model or each replica of a table. History is read once
 * for a scope, and each snapshot then adds a point.
 */
public final class ScopeTrends {
    /** Then history is read again, which has the same time in fewer points and with its spikes. */
    private static final int MOST_ADDED = 240;

    /** A snapshot that comes later than this after the one before leaves a hole. */
    private static final long LEAST_SLACK_MILLIS = 10_000;

    /** A scope that no screen has asked for in this long is forgotten. */
    private static final long KEPT_MILLIS = 60_000;

    private static final Reading.Missing GAP = new Reading.Missing(Reading.Reason.STALE, "");

    private static final class Entry {
        final List<Readings> points = new ArrayList<>();
        Span covered = new Span(0, 0);
        long readUpTo;
        long used;
        boolean loading;
    }

    private final Connection connection;
    private final Background background;
    private final Runnable repaint;
    private final Map<Scope, Entry> entries = new HashMap<>();
    private final Map<Scope, Span> wanted = new HashMap<>();
    private Set<Kpi> kpis;
    private long swept;
    private boolean reading;

    ScopeTrends(Connection connection, Background background, Runnable repaint, Collection<Kpi> kpis) {
        this.connection = connection;
        this.background = background;
        this.repaint = repaint;
        this.kpis = Set.copyOf(kpis);
        connection.onLeave(this::forget);
    }

    /** A trend holds these KPIs alone. */
    public void keep(Collection<Kpi> others) {
        if (!kpis.equals(Set.copyOf(others))) {
            kpis = Set.copyOf(others);
            forget();
        }
    }

    /** Whether a screen has asked for it lately. */
    public boolean follows(Scope scope) {
        return entries.containsKey(scope);
    }

    /** Over the span of the charts. */
    public Focus of(Snapshot snapshot, Scope scope) {
        Focus own = snapshot.focus().orElseThrow();
        return own.scope().equals(scope) ? own : of(snapshot, scope, own.span());
    }

    /** Its trend is short until history has answered. The screen is then drawn again. */
    public Focus of(Snapshot snapshot, Scope scope, Span span) {
        if (swept != snapshot.time()) {
            swept = snapshot.time();
            entries.values().removeIf(old -> Math.abs(swept - old.used) > KEPT_MILLIS);
        }
        Focus focus = snapshot.focusOn(scope);
        Entry entry = entries.computeIfAbsent(scope, unused -> new Entry());
        List<Readings> points = entry.points;
        long slack = Math.max(
                LEAST_SLACK_MILLIS, 3 * connection.site().get().interval().toMillis());
        boolean jumped = span.from() < entry.covered.from() - slack || span.to() > entry.covered.to() + slack;
        points.removeIf(point -> point.time() < span.from() - slack);
        if (jumped && !points.isEmpty()) {
            points.add(Readings.missing(last(points) + 1, GAP));
        }
        if (focus.now().time() > last(points)) {
            points.add(focus.now().only(kpis));
        }
        entry.used = snapshot.time();
        entry.covered = jumped
                ? span
                : new Span(Math.max(entry.covered.from(), span.from()), Math.max(entry.covered.to(), span.to()));
        if (jumped
                || (points.size() > MOST_ADDED
                        && points.get(points.size() - MOST_ADDED).time() > entry.readUpTo)) {
            entry.readUpTo = span.to();
            entry.loading |= jumped;
            wanted.put(scope, span);
            read();
        }
        return focus.with(span, List.copyOf(points), Optional.empty()).whileLoading(entry.loading);
    }

    /** It begins once the screen has asked for all its scopes, so that they are read and drawn together. */
    private void read() {
        if (!reading) {
            reading = true;
            background.window().execute(this::readWanted);
        }
    }

    private void readWanted() {
        Map<Scope, Span> asked = Map.copyOf(wanted);
        Set<Kpi> kept = kpis;
        Optional<HistoryReader> history = connection.history();
        wanted.clear();
        if (asked.isEmpty() || history.isEmpty()) {
            answered(asked.keySet());
            reading = false;
            return;
        }
        background.run(
                () -> {
                    Map<Scope, List<Readings>> found = new HashMap<>();
                    asked.forEach((scope, span) -> found.put(
                            scope,
                            history.get().trend(scope, span).stream()
                                    .map(point -> point.only(kept))
                                    .toList()));
                    return found;
                },
                found -> {
                    answered(asked.keySet());
                    if (kept.equals(kpis) && history.equals(connection.history())) {
                        found.forEach((scope, stored) -> take(scope, requireNonNull(asked.get(scope)), stored));
                        repaint.run();
                    }
                    readWanted();
                },
                // The charts of the scope in view read the same history, and report its failure.
                why -> {
                    answered(asked.keySet());
                    readWanted();
                });
    }

    /** One that was asked for again meanwhile still waits. */
    private void answered(Set<Scope> scopes) {
        entries.forEach((scope, entry) -> entry.loading &= !scopes.contains(scope) || wanted.containsKey(scope));
    }

    /** The points that came while history was read follow the stored ones. */
    private void take(Scope scope, Span asked, List<Readings> stored) {
        Entry entry = entries.get(scope);
        if (entry != null && !stored.isEmpty()) {
            entry.points.removeIf(point -> point.time() <= last(stored)
                    || point.time() > entry.covered.to()
                    || (point.time() < asked.to() && point.seconds() == 0));
            entry.points.addAll(0, stored);
        }
    }

    private void forget() {
        entries.clear();
        wanted.clear();
    }

    private static long last(List<Readings> points) {
        return points.isEmpty() ? Long.MIN_VALUE : points.get(points.size() - 1).time();
    }
}
