package dev.kvetch.present.wording;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.cause.Wording;
import dev.kvetch.model.incident.AlertState;
import dev.kvetch.model.incident.Details;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.incident.Root;
import dev.kvetch.model.metric.Stat;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.text.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The sentences about an incident. */
public final class IncidentWording {
    private static final int MOST_NAMED = 40;
    private static final int MOST_RANGES = 8;
    private static final Pattern NUMBERED = Pattern.compile("(.*?)(\\d{1,9})");

    private IncidentWording() {}

    public static Wording.Sentences sentences(Explanation why) {
        return new Wording.Sentences(
                symptom(why),
                story(why),
                reasons(why.ruledOut()),
                reasons(why.notChecked()),
                why.actions().stream().map(FactWording::of).toList(),
                Optional.of(why.caveats())
                        .filter(caveats -> !caveats.isEmpty())
                        .map(caveats -> FactWording.of(why.cause(), FactWording.Role.CAVEAT, caveats)));
    }

    public static String symptom(Explanation why) {
        return FactWording.of(why.cause(), FactWording.Role.SYMPTOM, why.symptom());
    }

    public static String story(Explanation why) {
        return FactWording.of(why.cause(), FactWording.Role.STORY, why.story());
    }

    private static List<String> reasons(List<Explanation.Note> notes) {
        return notes.stream()
                .map(note -> FactWording.of(note.cause(), FactWording.Role.REASON, List.of(note.reason())))
                .toList();
    }

    /** The cause, the place and what users feel, with no full stop. */
    public static String headline(Incident incident) {
        Root root = incident.details().root();
        Explanation why = incident.explanation();
        boolean several = incident.sources().size() > 1 && root.kind() != Root.Kind.POOL && !incident.isRollout();
        String symptom = FactWording.of(why.cause(), FactWording.Role.SYMPTOM, why.symptom(), several);

        if (root.kind() == Root.Kind.MODEL) {
            return root.name() + ": " + root.up() + " of " + root.total() + " up, " + symptom;
        }
        // After the name of the peer that feels an outage, the symptom would seem to be that peer's.
        if (incident.cause() == Cause.UNREACHABLE
                && !incident.isRollout()
                && !incident.details().effects().isEmpty()) {
            return "Outage of " + place(incident) + " (" + symptom + ")" + feltOn(incident);
        }
        return causeAndPlace(incident) + ": " + symptom;
    }

    /** The cause and the place alone, for when what users felt is past. */
    public static String title(Incident incident) {
        Root root = incident.details().root();
        return root.kind() == Root.Kind.MODEL ? "Outage of " + root.name() : causeAndPlace(incident);
    }

    private static String causeAndPlace(Incident incident) {
        Cause cause = incident.cause();
        if (incident.isRollout()) {
            return Text.capitalised(incident.source());
        }
        String place = place(incident);
        if (incident.explanation().isForecast()) {
            return "Rising load on " + place;
        }
        String also = incident.explanation()
                .also()
                .map(second -> " and " + inSentence(second.label()))
                .orElse("");
        return switch (cause) {
            case UNREACHABLE -> outage(incident, place);
            case GATEWAY -> cause.label() + (place.equals(cause.id()) ? "" : " at " + place);
            case RESTART -> cause.label() + also + " of " + place;
            default -> cause.label() + also + " on " + place;
        };
    }

    /** A label that begins with an abbreviation, such as "KV", keeps its capitals. */
    private static String inSentence(String label) {
        return Character.isUpperCase(label.charAt(1))
                ? label
                : Character.toLowerCase(label.charAt(0)) + label.substring(1);
    }

    private static String feltOn(Incident incident) {
        List<Details.Effect> hurt = incident.details().effects();
        return ", felt on " + (hurt.size() == 1 ? hurt.get(0).source() : hurt.size() + " others");
    }

    private static String outage(Incident incident, String place) {
        if (!incident.details().effects().isEmpty()) {
            return "Outage of " + place + feltOn(incident);
        }
        boolean over = incident.open()
                && (incident.details().recovering()
                        || incident.explanation().symptom().contains(Condition.CHECKING_AFTER_RESTART));
        return over
                        || incident.details().chapters().stream()
                                .anyMatch(chapter -> chapter.cause() == Cause.RESTART && incident.open())
                ? "Outage of " + place
                : "Cannot scrape " + place;
    }

    private static String place(Incident incident) {
        Root root = incident.details().root();
        if (root.kind() == Root.Kind.RANK) {
            return root.name();
        }
        if (root.kind() == Root.Kind.POOL) {
            return "the pool behind " + root.name();
        }
        if (incident.sources().size() == 1) {
            return incident.source();
        }
        String many = incident.sources().size() + (incident.cause() == Cause.UNREACHABLE ? " targets" : " replicas");
        return root.kind() == Root.Kind.HOST ? many + " of host " + root.name() : many;
    }

    /** In place of "Resolved", for an incident whose trouble goes on in this one. */
    public static String merged(Incident into) {
        return "Merged into “" + title(into) + "”";
    }

    /** Who has taken it, and until when it is silenced. */
    public static List<String> handling(Incident incident, AlertState alerts, Times times) {
        return Stream.concat(
                        incident.acknowledgement().stream().map(response -> "acknowledged by " + response.by()),
                        alerts.silencing(incident).stream()
                                .limit(incident.open() ? 1 : 0)
                                .map(silence -> "silenced until "
                                        + times.deadline(silence.span().to())))
                .toList();
    }

    /** What it has done so far, besides its story: whether it keeps coming back, and whom it has hurt. */
    public static List<String> toll(Incident incident) {
        return Stream.concat(recurrence(incident).stream(), harm(incident).stream())
                .toList();
    }

    public static Optional<String> recurrence(Incident incident) {
        return Optional.of(incident.details().returns())
                .filter(returns -> returns > 0)
                .map(returns -> "Its symptoms come and go, and have returned " + times(returns) + ".");
    }

    public static Optional<String> harm(Incident incident) {
        Details details = incident.details();
        List<String> counts = new ArrayList<>();
        BiConsumer<Long, String> add = (count, what) -> {
            if (count > 0) {
                counts.add((counts.isEmpty() ? Text.count(count, "request") : count) + " " + what);
            }
        };
        add.accept(details.cost().late(), "missed the SLO for TTFT");
        add.accept(details.cost().failed(), "failed");
        add.accept(details.cost().refused(), details.cost().refused() == 1 ? "was refused" : "were refused");
        return counts.isEmpty() ? Optional.empty() : Optional.of("At least " + String.join(", and ", counts) + ".");
    }

    private static String times(int count) {
        return switch (count) {
            case 1 -> "once";
            case 2 -> "twice";
            default -> count + " times";
        };
    }

    public static String chapter(Details.Chapter chapter) {
        return switch (chapter.cause()) {
            case UNREACHABLE -> chapter.source() + " stopped answering";
            case RESTART -> chapter.source() + " restarted";
            default -> chapter.cause().label() + " on " + chapter.source();
        };
    }

    /** All of them, or the first of a great many. */
    public static String names(List<String> sources) {
        int more = sources.size() - MOST_NAMED;
        return sources.stream().limit(MOST_NAMED).collect(Collectors.joining(", "))
                + (more > 0 ? " and " + more + " more" : "");
    }

    /** Short enough for a narrow column: in order, with names that count up joined, as in "chat-0 to chat-17". */
    public static String ranges(List<String> sources) {
        List<List<String>> runs = new ArrayList<>();
        String last = "";
        for (String name : sources.stream()
                .sorted(Comparator.comparing((String one) -> one.replaceFirst("\\d+$", ""))
                        .thenComparing(Text.NAME_ORDER))
                .toList()) {
            if (!follows(last, name)) {
                runs.add(new ArrayList<>());
            }
            runs.get(runs.size() - 1).add(name);
            last = name;
        }
        int more = runs.stream().skip(MOST_RANGES).mapToInt(List::size).sum();
        return runs.stream().limit(MOST_RANGES).map(IncidentWording::range).collect(Collectors.joining(", "))
                + (more > 0 ? " and " + more + " more" : "");
    }

    private static String range(List<String> run) {
        return run.size() < 3 ? String.join(", ", run) : run.get(0) + " to " + run.get(run.size() - 1);
    }

    private static boolean follows(String name, String next) {
        Matcher one = NUMBERED.matcher(name);
        Matcher other = NUMBERED.matcher(next);
        return one.matches()
                && other.matches()
                && one.group(1).equals(other.group(1))
                && Integer.parseInt(one.group(2)) + 1 == Integer.parseInt(other.group(2));
    }

    /** Whether the reader is watching the incident or reading about it afterwards. */
    public enum Tense {
        PRESENT(" is ", "; now "),
        PAST(" was ", "; later ");
        private final String level;
        private final String since;

        Tense(String level, String since) {
            this.level = level;
            this.since = since;
        }
    }

    /** It names the replica where that is not the one in the headline. */
    public static String link(Incident incident, Explanation.Link link, Tense tense) {
        return (incident.hasChainOfPeer() ? "On " + incident.chainSource() + ": " : "") + link(link, tense);
    }

    /** It is shown beside the time of its onset, so a later figure says how much later it was measured. */
    public static String link(Explanation.Link link, Tense tense) {
        Unit unit = link.kpi().unit();
        String label = link.kpi().shortLabel()
                + (link.stat() == Stat.MEAN ? "" : " " + link.stat().label());
        Fact.Figure reached = link.easing() ? link.worst() : link.now();
        long seconds = (reached.span().to() - link.since()) / 1000;
        String level = (link.estimated() ? "about " : "") + unit.format(reached.value());
        boolean later = seconds > 1;
        String eased = link.easing() ? tense.since + unit.format(link.now().value()) : "";
        if (Double.isNaN(link.before().value())) {
            return label + (later ? " was " + level + " after " + duration(seconds) : tense.level + level) + eased;
        }
        String before = unit.format(link.before().value())
                + switch (link.before().from()) {
                    case FRAMES -> "";
                    case LIFETIME -> " (since its start)";
                    case PEER -> " (on a peer)";
                };
        String moved = link.worst().value() >= link.before().value() ? " rose from " : " fell from ";
        return label + moved + before + " to " + level + (later ? " over " + duration(seconds) : "") + eased;
    }

    public static String duration(long seconds) {
        if (seconds < 120) {
            return seconds + " s";
        }
        long minutes = Math.round(seconds / 60.0);
        return minutes < 120 ? minutes + " min" : minutes / 60 + " h " + minutes % 60 + " min";
    }
}
