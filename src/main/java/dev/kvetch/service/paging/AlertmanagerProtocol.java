package dev.kvetch.service.paging;

import dev.kvetch.model.incident.Alert;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.incident.Outbox;
import dev.kvetch.model.metric.Span;
import dev.kvetch.present.json.AlertmanagerJson;
import dev.kvetch.present.view.AlertView;
import dev.kvetch.present.wording.IncidentWording;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import okhttp3.HttpUrl;

/** Alertmanager knows an alert by its labels, and resolves one that is not posted again in time. */
final class AlertmanagerProtocol implements Protocol {
    private static final String PATH = "api/v2/alerts";
    /** As Prometheus has it. Three posts in a row can be lost, or Kvetch be restarted, without a false "resolved". */
    private static final int PERIODS_AHEAD = 4;
    /** Longer than the usual {@code group_wait}, before which nobody is told. */
    private static final Duration TEST_LASTS = Duration.ofMinutes(2);

    @Override
    public Map<String, String> identity(Alert alert, Optional<Outbox.Message> last, Context context) {
        Incident incident = alert.incident();
        Map<String, String> labels = labels("KvetchIncident", context);
        labels.put("incident", incident.key());
        labels.put("severity", incident.severity().id());
        labels.put("cause", incident.cause().id());
        if (alert.models().size() == 1) {
            labels.put("model", alert.models().get(0));
        }
        return labels;
    }

    @Override
    public List<Post> posts(Outbox.Message message, Context context) {
        Span ended = new Span(
                message.alert().incident().opened(), Math.min(message.alert().time(), context.now()));
        return post(
                Stream.concat(
                                message.replaced().stream()
                                        .map(old -> AlertmanagerJson.PostedAlert.of(
                                                old, annotations(message.alert(), context), ended)),
                                Stream.of(posted(message, context)))
                        .toList(),
                context);
    }

    @Override
    public List<Post> test(AlertView view, Context context) {
        Map<String, String> labels = labels("KvetchTest", context);
        labels.put("severity", context.receiver().severity().id());
        return post(
                List.of(AlertmanagerJson.PostedAlert.of(
                        labels,
                        AlertmanagerJson.annotations(view),
                        new Span(context.now(), context.now() + TEST_LASTS.toMillis()))),
                context);
    }

    @Override
    public List<Post> reminders(List<Outbox.Message> recent, Context context) {
        List<AlertmanagerJson.PostedAlert> alerts = new ArrayList<>(
                recent.stream().map(message -> posted(message, context)).toList());
        if (context.receiver().alertmanager().watchdog()) {
            alerts.add(AlertmanagerJson.PostedAlert.of(
                    labels("KvetchWatchdog", context),
                    Map.of(
                            "summary",
                            "This alert fires for as long as Kvetch watches. Route it to a dead-man's switch."),
                    new Span(context.now(), expiry(context))));
        }
        return alerts.isEmpty() ? List.of() : post(alerts, context);
    }

    private static AlertmanagerJson.PostedAlert posted(Outbox.Message message, Context context) {
        Incident incident = message.alert().incident();
        long end =
                incident.open() ? expiry(context) : Math.min(incident.closed().getAsLong(), context.now());
        return AlertmanagerJson.PostedAlert.of(
                message.identity(), annotations(message.alert(), context), new Span(incident.opened(), end));
    }

    /** They replace the earlier ones, so an acknowledgement must not take the evidence away. */
    private static Map<String, String> annotations(Alert alert, Context context) {
        Incident incident = alert.incident();
        Alert.Kind kind = incident.open() ? Alert.Kind.OPENED : Alert.Kind.RESOLVED;
        Map<String, String> annotations =
                AlertmanagerJson.annotations(context.view(new Alert(kind, context.now(), incident, alert.models())));
        annotations.put("sources", IncidentWording.names(incident.sources()));
        incident.acknowledgement().ifPresent(response -> annotations.put("acknowledged_by", response.by()));
        return annotations;
    }

    private static long expiry(Context context) {
        return context.now()
                + PERIODS_AHEAD * context.receiver().alertmanager().resend().toMillis();
    }

    private static Map<String, String> labels(String name, Context context) {
        Map<String, String> labels =
                new TreeMap<>(context.receiver().alertmanager().labels());
        labels.put("alertname", name);
        if (!context.site().isEmpty()) {
            labels.put("site", context.site());
        }
        return labels;
    }

    private static List<Post> post(List<AlertmanagerJson.PostedAlert> alerts, Context context) {
        HttpUrl given = context.receiver().address();
        String base = given.encodedPath().replaceFirst("(/api/v[12](/alerts)?)?/*$", "");
        return List.of(
                new Post(given.newBuilder().encodedPath(base + "/" + PATH).build(), new AlertmanagerJson(alerts)));
    }
}
