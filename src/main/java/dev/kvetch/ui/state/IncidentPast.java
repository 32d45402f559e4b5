package dev.kvetch.ui.state;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.topology.Scope;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the figures around one incident from history, and again as it goes on. */
public final class IncidentPast {
    private static final long LEAD_MILLIS = 60_000;
    private static final long LEAST_REFRESH_MILLIS = 3000;

    /** A longer span is read less often, as a second of it would not show. */
    private static final int REFRESHES_PER_SPAN = 100;

    private record Question(String key, Scope scope, Span span) {}

    private final Connection connection;
    private final Navigation navigation;
    private final LatestJob<Map.Entry<Question, Snapshot>> job;
    private Optional<Question> asked = Optional.empty();
    private Optional<Map.Entry<Question, Snapshot>> answer = Optional.empty();

    public IncidentPast(
            Connection connection, Selection selection, Navigation navigation, Background background, Notices notices) {
        this.connection = connection;
        this.navigation = navigation;
        job = new LatestJob<>(
                background,
                found -> {
                    answer = Optional.of(found);
                    selection.repaint();
                },
                notices::show);
        connection.onLeave(() -> {
            job.drop();
            asked = Optional.empty();
            answer = Optional.empty();
        });
    }

    /** Its figures are those of the incident's height once that is over. The screen is drawn again when history answers. */
    public Optional<Snapshot> of(Incident incident) {
        long first = Stream.concat(
                        incident.details().changes().stream().map(Event::time),
                        incident.explanation().chain().stream().map(Explanation.Link::since))
                .reduce(incident.opened(), Math::min);
        Span span = navigation.around(incident, incident.opened() - first + LEAD_MILLIS);
        Scope scope = (incident.cause() == Cause.UNREACHABLE && !incident.hasChainOfPeer()) || incident.isRollout()
                ? modelOf(incident)
                : Scope.replica(incident.chainSource());
        long refresh = Math.max(LEAST_REFRESH_MILLIS, span.length().toMillis() / REFRESHES_PER_SPAN);
        if (connection.history().isPresent()
                && asked.filter(last -> last.key().equals(incident.key())
                                && last.scope().equals(scope)
                                && Math.abs(span.to() - last.span().to()) < refresh)
                        .isEmpty()) {
            Question question = new Question(incident.key(), scope, span);
            asked = Optional.of(question);
            boolean going = incident.open() && connection.recording().get().isEmpty();
            long moment = going ? span.to() : Math.min(span.to(), incident.height());
            connection
                    .history()
                    .ifPresent(history -> job.start(() -> Map.entry(question, history.at(scope, span, moment))));
        }
        // An answer about another replica would be drawn against this one's baselines, and an empty one is not the last
        // word.
        return answer.filter(known -> known.getKey().key().equals(incident.key())
                        && known.getKey().scope().equals(scope))
                .filter(known -> asked.equals(Optional.of(known.getKey()))
                        || !known.getValue().focus().orElseThrow().trend().isEmpty())
                .map(Map.Entry::getValue);
    }

    /** What a lost replica does shows on the others of its model. */
    private Scope modelOf(Incident incident) {
        List<String> models = connection.alerts().modelsOf(incident);
        return models.size() == 1 ? Scope.model(models.get(0)) : Scope.FLEET;
    }
}
