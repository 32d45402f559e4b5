package dev.kvetch.present.view;

import static java.util.stream.Collectors.joining;

import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.incident.Alert;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.incident.Response;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.text.Text;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.present.wording.Times;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * An alert in few enough words for a phone, the most needed first.
 *
 * @param health what its colour says; fine for one that is mended
 * @param story empty when the alert asks for no attention
 * @param footer the incident's id, the site, the model and the onset
 */
public record AlertView(
        Health health,
        String title,
        Optional<String> story,
        List<String> evidence,
        Optional<String> action,
        List<String> remarks,
        String footer) {
    private static final int MOST_EVIDENCE = 3;
    private static final int LONGEST_LINE = 600;
    private static final long LATE_MILLIS = 120_000;

    /** @param now when it is sent */
    public static AlertView of(Alert alert, String site, Times times, long now) {
        Incident incident = alert.incident();
        IncidentView view = IncidentView.of(incident, IncidentWording.Tense.PRESENT);
        boolean pages = alert.kind().pages();
        List<String> remarks = new ArrayList<>();
        if (alert.kind() == Alert.Kind.RESOLVED) {
            remarks.addAll(IncidentWording.toll(incident));
            view.caveat()
                    .filter(caveat ->
                            incident.isUnconfirmed() && alert.unmended().isEmpty())
                    .ifPresent(remarks::add);
        }
        if (pages) {
            view.effects().stream().findFirst().ifPresent(effect -> remarks.add("Effect: " + effect + "."));
            incident.details().changes().stream()
                    .filter(change -> change.time() <= incident.opened())
                    .reduce((earlier, later) -> later)
                    .ifPresent(change -> remarks.add("Last change before it, at " + times.zonedClock(change.time())
                            + ": " + (change.source().isEmpty() ? "" : change.source() + ": ") + change.signed()));
        }
        if (now - alert.time() > LATE_MILLIS) {
            remarks.add("This message is from " + times.date(alert.time()) + ", and could not be delivered until now.");
        }
        Health ended = alert.unmended().isPresent() || incident.wasCutOff() ? Health.UNKNOWN : Health.FINE;
        Health health = alert.kind() == Alert.Kind.RESOLVED ? ended : Health.of(incident.severity());
        return new AlertView(
                health,
                line(title(alert, view)),
                Optional.of(line(view.story())).filter(story -> pages),
                pages ? evidence(incident) : List.of(),
                view.actions().stream().findFirst().filter(first -> pages).map(AlertView::line),
                remarks.stream().map(AlertView::line).toList(),
                line(Stream.of(
                                "Incident " + incident.key(),
                                site,
                                String.join(", ", alert.models()),
                                "opened " + times.date(incident.opened()))
                        .filter(part -> !part.isEmpty())
                        .collect(joining(" · "))));
    }

    public static AlertView test(String site, String by) {
        return new AlertView(
                Health.UNKNOWN,
                "Test page from Kvetch" + (site.isEmpty() ? "" : " for " + site),
                Optional.of("Nothing is wrong. " + by + " sent this to see that pages arrive."),
                List.of(),
                Optional.empty(),
                List.of(),
                "This is a test");
    }

    /** All but the title and the footer. */
    public List<String> body() {
        return Stream.of(
                        story.stream(),
                        evidence.stream().map(link -> "• " + link),
                        action.stream().map(first -> "Do first: " + first),
                        remarks.stream())
                .flatMap(Function.identity())
                .toList();
    }

    /** The root of the chain, and its end, which is what users feel. */
    private static List<String> evidence(Incident incident) {
        List<Explanation.Link> chain = incident.explanation().chain();
        return Stream.concat(
                        chain.stream().limit(1), chain.stream().skip(Math.max(1, chain.size() - MOST_EVIDENCE + 1)))
                .map(link -> line(IncidentWording.link(incident, link, IncidentWording.Tense.PRESENT)))
                .toList();
    }

    private static String title(Alert alert, IncidentView view) {
        Incident incident = alert.incident();
        String level = Health.of(incident.currentSeverity()).word();
        String who = incident.details().responses().stream()
                .filter(response ->
                        response.kind() == Response.Kind.ACKNOWLEDGED || response.kind() == Response.Kind.HANDED_BACK)
                .reduce((earlier, later) -> later)
                .map(Response::describe)
                .orElse("");
        return switch (alert.kind()) {
            case OPENED -> level + ": " + view.headline();
            case CHANGED -> level + ", changed: " + view.headline();
            case HANDED_BACK ->
                who + ", and still " + incident.currentSeverity().id() + ": " + view.headline();
            case UNSILENCED ->
                "No longer silenced, and still " + incident.currentSeverity().id() + ": " + view.headline();
            case ACKNOWLEDGED -> who + ": " + IncidentWording.title(incident);
            case RESOLVED ->
                alert.unmended().map(AlertView::closed).orElseGet(() -> end(incident)) + ": "
                        + IncidentWording.title(incident);
        };
    }

    private static String closed(Alert.Unmended why) {
        return why.mergedInto()
                .map(id -> "Not mended, but merged into incident " + id)
                .orElse("Closed, since it is no longer watched");
    }

    private static String end(Incident incident) {
        if (incident.isUnconfirmed()) {
            return incident.wasCutOff() ? "Closed, since Kvetch was not watching" : "Resolved";
        }
        return "Resolved after "
                + IncidentWording.duration(Math.max(1, (incident.closed().orElseThrow() - incident.opened()) / 1000));
    }

    private static String line(String text) {
        return Text.line(text, LONGEST_LINE);
    }
}
