package dev.kvetch.config.site;

import dev.kvetch.config.file.Quantities;
import dev.kvetch.config.file.Yaml;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.text.Text;
import dev.kvetch.model.topology.Placement;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What one GPU costs for one hour.
 *
 * @param usual for a card that has no price of its own
 * @param byCard by words of the card's name, such as "H100" or "A100 80GB"
 */
public record Prices(OptionalDouble usual, Map<String, Double> byCard) {
    public static final Prices NONE = new Prices(OptionalDouble.empty(), Map.of());

    private static final Pattern CARDS = Pattern.compile("(\\d+) × ([^,+]+)");

    static Prices read(Yaml site) {
        Map<String, Double> byCard = new TreeMap<>();
        site.entries("card-prices").forEach(entry -> {
            String card = Text.line(entry.key().text(), 80);
            if (words(card).isEmpty()) {
                throw entry.key().mistake("a card is named by words of its name, such as H100");
            }
            byCard.put(card, entry.value().as(Quantities::money));
        });
        return new Prices(
                site.get("gpu-price", Quantities::money).map(OptionalDouble::of).orElse(OptionalDouble.empty()),
                Collections.unmodifiableMap(byCard));
    }

    void write(Map<String, Object> site) {
        usual.ifPresent(price -> site.put("gpu-price", written(price)));
        Map<String, Object> cards = new LinkedHashMap<>();
        byCard.forEach((card, price) -> cards.put(card, written(price)));
        AccessYaml.put(site, "card-prices", cards);
    }

    public Prices withUsual(OptionalDouble price) {
        return new Prices(price, byCard);
    }

    /** Of the replica's cards, on average. */
    public OptionalDouble of(Placement replica) {
        if (byCard.isEmpty()) {
            return usual;
        }
        Optional<String> stated = replica.label(Placement.CARD);
        if (stated.isPresent()) {
            return ofCard(stated.get());
        }
        List<MatchResult> cards = CARDS.matcher(replica.label(Placement.SIZE).orElse(""))
                .results()
                .toList();
        return cards.isEmpty()
                ? usual
                : mean(cards, same -> ofCard(same.group(2)), same -> Double.parseDouble(same.group(1)));
    }

    /** Of the cards of several replicas, on average. It is empty when one that has cards has no price. */
    public <T> OptionalDouble of(Collection<T> replicas, Function<T, Placement> placement, ToDoubleFunction<T> cards) {
        List<T> withCards = byCard.isEmpty()
                ? List.of()
                : replicas.stream()
                        .filter(replica -> cards.applyAsDouble(replica) > 0)
                        .toList();
        return withCards.isEmpty() ? usual : mean(withCards, replica -> of(placement.apply(replica)), cards);
    }

    /** The name with the most words that the card has. Whole words only, so that an L4's price is not an L40S's. */
    private OptionalDouble ofCard(String card) {
        return byCard.entrySet().stream()
                .filter(price -> words(card).containsAll(words(price.getKey())))
                .max(Comparator.comparingInt(price -> words(price.getKey()).size()))
                .map(price -> OptionalDouble.of(price.getValue()))
                .orElse(usual);
    }

    private static <T> OptionalDouble mean(List<T> all, Function<T, OptionalDouble> price, ToDoubleFunction<T> weight) {
        double sum = all.stream()
                .mapToDouble(one -> price.apply(one).orElse(Double.NaN) * weight.applyAsDouble(one))
                .sum();
        return Double.isNaN(sum)
                ? OptionalDouble.empty()
                : OptionalDouble.of(sum / all.stream().mapToDouble(weight).sum());
    }

    private static List<String> words(String name) {
        return Stream.of(name.toLowerCase(Locale.ROOT).split("[^a-z0-9.]+", -1))
                .filter(word -> !word.isEmpty())
                .toList();
    }

    private static BigDecimal written(double price) {
        return new BigDecimal(Quantities.format(Unit.MONEY, price));
    }
}
