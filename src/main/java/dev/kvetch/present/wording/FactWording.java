package dev.kvetch.present.wording;

import dev.kvetch.model.cause.Advice;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Derived;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Quantity;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.metric.Xid;
import dev.kvetch.model.text.Text;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Words facts and advice from the templates in {@code facts.properties}, whose head explains the keys. */
final class FactWording {
    /** Where a fact stands. A symptom and a reason are clauses; a story and a caveat are sentences. */
    enum Role {
        SYMPTOM,
        STORY,
        REASON,
        CAVEAT
    }

    static final Map<String, String> TEMPLATES = load();

    private static final Pattern PLACEHOLDER = Pattern.compile("\\{(\\w+)}");
    /** A larger ratio comes from a baseline near zero, and its digits mean nothing. */
    private static final double HUGE_RATIO = 20;
    /** Older frames are merged, so a longer stall's length is not exact. */
    private static final double EXACT_STALL_SECONDS = 170;

    private static final int MOST_NAMED = 3;

    /** @param keys the most specific first */
    record Phrase(List<String> keys, Map<String, String> values) {}

    private FactWording() {}

    static String of(Cause cause, Role role, List<Fact> facts) {
        return of(cause, role, facts, false);
    }

    /** @param several whether the words follow the name of several replicas, for which "it" is wrong */
    static String of(Cause cause, Role role, List<Fact> facts, boolean several) {

        String text = "";
        for (Fact fact : facts) {
            if (fact instanceof Fact.Text given) {
                text = join(text, given.sentence());
                continue;
            }
            Phrase phrase = phrase(fact);
            String template = template(cause, role, phrase.keys(), several);
            String words = filled(template, phrase);
            boolean sentences = role == Role.STORY || role == Role.CAVEAT;
            if (template.startsWith("+")) {
                text = text.substring(0, text.length() - (sentences ? 1 : 0)) + words.substring(1);
            } else {
                text = join(text, sentences ? Text.capitalised(words) : words);
            }
            text += sentences ? "." : "";
        }
        return text;
    }

    static String of(Advice advice) {
        if (advice instanceof Fact.Text given) {
            return given.sentence();
        }
        if (advice instanceof Advice.FixScrape fix && !fix.problem().advice().isEmpty()) {
            return fix.problem().advice();
        }
        if (advice instanceof Fact.PeersLeft left) {
            return advice(phrase(left));
        }
        if (advice instanceof Advice.AddReplicas add) {
            return advice(CapacityPhrases.of(add));
        }
        if (advice instanceof Advice.Drain drain) {
            return advice(CapacityPhrases.of(drain));
        }
        String key = Cause.UNREACHABLE.id();
        if (advice instanceof Advice.Mitigate mitigate) {
            key = mitigate.cause().id();
        } else if (advice instanceof Advice.Step step) {
            key = id(step);
        }
        return TEMPLATES.getOrDefault("advice." + key, key);
    }

    private static String filled(String template, Phrase phrase) {
        return PLACEHOLDER
                .matcher(template)
                .replaceAll(
                        name -> Matcher.quoteReplacement(phrase.values().getOrDefault(name.group(1), name.group())));
    }

    private static String advice(Phrase phrase) {
        return filled(TEMPLATES.getOrDefault("advice." + phrase.keys().get(0), ""), phrase);
    }

    private static String join(String text, String more) {
        return text.isEmpty() ? more : text + " " + more;
    }

    private static String template(Cause cause, Role role, List<String> keys, boolean several) {
        return keys.stream()
                .flatMap(key -> Stream.of(cause.id() + "." + id(role) + "." + key, id(role) + "." + key, key))
                .flatMap(key -> several ? Stream.of(key + ".several", key) : Stream.of(key))
                .map(TEMPLATES::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(keys.get(0));
    }

    private static Phrase phrase(Fact fact) {
        if (fact instanceof Fact.Moved moved) {
            // Lifetime counters include idle hours, and a peer is another replica, so neither is "before".
            Fact.From from = moved.before().from();
            String kind = from == Fact.From.FRAMES ? "moved" : from.id();
            Phrase compared = comparison(
                    kind, moved.quantity(), moved.before().value(), moved.now().value());
            Map<String, String> values = new HashMap<>(compared.values());
            values.put(
                    "span",
                    IncidentWording.duration(
                            Math.round(moved.now().span().length().toMillis() / 1000.0)));
            return new Phrase(compared.keys(), values);
        }
        if (fact instanceof Fact.Held held) {
            return comparison(
                    "held", held.quantity(), held.before().value(), held.now().value());
        }
        if (fact instanceof Fact.AgainstPeers against) {
            double mean = against.peers().stream()
                    .mapToDouble(Fact.Figure::value)
                    .average()
                    .orElse(Double.NaN);
            Phrase compared =
                    comparison("peers", against.quantity(), mean, against.own().value());
            Map<String, String> values = new HashMap<>(compared.values());
            values.put("name", against.own().part());
            return new Phrase(compared.keys(), values);
        }
        if (fact instanceof Fact.Level level) {
            return new Phrase(
                    List.of("level." + level.quantity().id(), "level"),
                    Map.of("label", level.quantity().label(), "now", amount(level)));
        }
        if (fact instanceof Fact.Missing missing) {
            return new Phrase(
                    List.of("missing." + missing.quantity().id(), "missing"),
                    Map.of("label", missing.quantity().label()));
        }
        if (fact instanceof Fact.SlowLatency slow) {
            return new Phrase(List.of("slow." + slow.kpi().id(), "slow"), latency(slow));
        }
        if (fact instanceof Fact.NearKnee near) {
            return CapacityPhrases.of(near);
        }
        if (fact instanceof Fact.ScrapeFailed failed) {
            return new Phrase(
                    List.of("scrape_failed"), Map.of("problem", failed.problem().what()));
        }
        if (fact instanceof Fact.Replaced replaced) {
            return new Phrase(
                    List.of("replaced"),
                    Map.of(
                            "joined",
                            Text.count(replaced.joined(), "replica"),
                            "left",
                            String.valueOf(replaced.left())));
        }
        if (fact instanceof Fact.Setting setting) {
            return new Phrase(
                    List.of(setting.ofPeers() ? "setting.peers" : "setting"),
                    Map.of("name", setting.name(), "before", setting.other(), "now", setting.own()));
        }
        if (fact instanceof Fact.PeersLeft left) {
            return new Phrase(List.of("peers_left"), Map.of("names", names(left)));
        }
        if (fact instanceof Fact.Cards cards) {
            return cards(cards);
        }
        if (fact instanceof Fact.SecondCause second) {
            return new Phrase(
                    List.of("second_cause"),
                    Map.of("name", second.part(), "label", second.cause().label()));
        }
        if (fact instanceof Fact.Candidate candidate) {
            return new Phrase(
                    List.of("candidate"),
                    Map.of(
                            "label",
                            candidate.cause().label(),
                            "reason",
                            of(candidate.cause(), Role.REASON, List.of(candidate.obstacle()))));
        }
        if (fact instanceof Fact.Elsewhere elsewhere) {
            return new Phrase(
                    List.of("elsewhere"),
                    Map.of(
                            "name",
                            elsewhere.part(),
                            "symptom",
                            of(Cause.UNEXPLAINED, Role.SYMPTOM, elsewhere.symptom())));
        }
        return new Phrase(List.of(id((Condition) fact)), Map.of());
    }

    private static Phrase cards(Fact.Cards cards) {
        int more = cards.named().size() - MOST_NAMED;
        String rest = more > 0 ? " and " + more + " more" : "";
        String names = cards.named().stream()
                .limit(MOST_NAMED)
                .map(card -> card.name()
                        + (Double.isNaN(card.celsius()) ? "" : " at " + Unit.CELSIUS.format(card.celsius())))
                .collect(Collectors.joining(", ", "", rest));
        String key = cards.named().size() == 1 ? "cards.one" : "cards";
        return new Phrase(
                List.of(cards.hottestOf() > 0 ? "cards.hottest" : key),
                Map.of("names", names, "count", String.valueOf(cards.hottestOf())));
    }

    private static String names(Fact.PeersLeft left) {
        int more = left.names().size() - MOST_NAMED;
        return left.names().stream().limit(MOST_NAMED).collect(Collectors.joining(", "))
                + (more > 0 ? " and " + more + " more" : "");
    }

    private static Phrase comparison(String kind, Quantity quantity, double before, double now) {
        boolean huge = now / before >= HUGE_RATIO;
        String key = kind + "." + quantity.id();
        String times = huge ? "over " + Unit.COUNT.format(HUGE_RATIO) : Unit.COUNT.format(now / before);
        return new Phrase(
                huge ? List.of(key + ".huge", key, kind) : List.of(key, kind),
                Map.of(
                        "label",
                        quantity.label(),
                        "before",
                        quantity.unit().format(before),
                        "now",
                        quantity.unit().format(now),
                        "times",
                        times + " times"));
    }

    /** Forecasts are rounded, so that they do not seem exact or change at every scrape. */
    private static String amount(Fact.Level level) {
        Quantity quantity = level.quantity();
        double value = level.value();
        if (quantity == Kpi.WAITING) {
            return Text.count(Math.round(value), "request") + (value == 1 ? " is" : " are");
        } else if (quantity == Kpi.RUNNING) {
            return Text.count(Math.round(value), "request");
        } else if (quantity == Kpi.GPU_XID) {
            return Xid.describe((int) value);
        } else if (quantity == Derived.QUEUE_GROWTH) {
            return String.valueOf(Math.round(value * 60 / 10) * 10);
        } else if (quantity == Derived.TIME_TO_FULL) {
            return Math.max(5, Math.round(value / 5) * 5) + " s";
        } else if (quantity == Derived.STALL_TIME && value > EXACT_STALL_SECONDS) {
            return "minutes";
        }
        return quantity.unit().format(value);
    }

    private static Map<String, String> latency(Fact.SlowLatency slow) {
        String now =
                (slow.atLeast() ? "> " : "") + Unit.SECONDS.format(slow.now().value());
        String limit = Double.isNaN(slow.limit()) ? "" : ", past the SLO of " + Unit.SECONDS.format(slow.limit());
        String against = slow.before().map(FactWording::usualLatency).orElse(limit);
        if (slow.onGauges()) {
            return Map.of("takes", "takes", "now", now + against);
        }
        if (Double.isNaN(slow.quantile())) {
            String span = Unit.SECONDS.format(slow.now().span().length().toMillis() / 1000.0);
            return Map.of("takes", "took", "now", now + " in the last " + span + against);
        }
        return Map.of("takes", "takes", "now", now + " just now" + against);
    }

    private static String usualLatency(Fact.Figure usual) {
        String time = Unit.SECONDS.format(usual.value());
        return switch (usual.from()) {
            case FRAMES -> ", up from " + time;
            case LIFETIME -> ", against " + time + " since the engine started";
            case PEER -> ", against " + time + " on a healthy peer";
        };
    }

    private static String id(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    private static Map<String, String> load() {
        Properties file = new Properties();
        try (Reader reader = new InputStreamReader(
                Objects.requireNonNull(FactWording.class.getResourceAsStream("facts.properties")),
                StandardCharsets.UTF_8)) {
            file.load(reader);
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
        return file.stringPropertyNames().stream().collect(Collectors.toUnmodifiableMap(key -> key, file::getProperty));
    }
}
