package dev.kvetch.ui.screen.capacity;

import static java.util.stream.Collectors.joining;

import dev.kvetch.config.file.Quantities;
import dev.kvetch.config.site.TermsText;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.result.Measure;
import dev.kvetch.model.result.SweepTerms;
import dev.kvetch.ui.widget.Ui;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.Stream;
import javafx.scene.control.TextField;
import javafx.scene.layout.VBox;

/** What a sweep is judged by and signed with: for one that is to come, or for a saved one that is judged again. */
final class TermsForm extends VBox {
    private final Map<Measure, TextField> limits = new LinkedHashMap<>();
    private final TextField required = new TextField();
    private final TextField price = new TextField();
    private final TextField gpus = new TextField();
    private final TextField name = new TextField();
    private final TextField by = new TextField();
    private final TextField stated = new TextField();
    private Optional<SweepTerms> shown = Optional.empty();

    /** @param id begins the ids of its fields */
    TermsForm(String id, boolean wide) {
        super(9);
        List<VBox> cells = new ArrayList<>();
        for (Measure measure : List.of(Measure.TTFT, Measure.ITL, Measure.TPOT, Measure.E2E)) {
            TextField field = Ui.named(id + "-" + measure.id(), new TextField());
            field.setPromptText("No limit");
            limits.put(measure, field);
            cells.add(Ui.field(measure.kpi().shortLabel() + " at most", field));
        }
        Ui.named(id + "-required", required).setPromptText("As 12/s");
        price.setPromptText("If known");
        gpus.setPromptText("If known");
        stated.setPromptText("GPU=L40S; max-num-seqs=32");
        List<VBox> numbers =
                List.of(Ui.field("Required rate", required), Ui.field("$ a GPU-hour", price), Ui.field("GPUs", gpus));
        List<VBox> names = List.of(Ui.field("Name of the report", name), Ui.field("Run by", by));
        VBox settings = Ui.field("Settings that the engine does not tell", stated);
        if (wide) {
            cells.addAll(numbers);
            cells.add(names.get(1));
            getChildren().addAll(Ui.columns(4, cells), Ui.columns(2, List.of(names.get(0), settings)));
        } else {
            getChildren().addAll(Ui.columns(2, cells), Ui.columns(3, numbers), Ui.columns(2, names), settings);
        }
    }

    /** What the user has typed over the terms that it showed before stays. */
    void suggest(SweepTerms terms) {
        if (!shown.equals(Optional.of(terms))) {
            Map<TextField, String> before = shown.map(this::texts).orElse(Map.of());
            texts(terms).forEach((field, text) -> {
                if (field.getText().equals(before.getOrDefault(field, ""))) {
                    field.setText(text);
                }
            });
            shown = Optional.of(terms);
        }
    }

    void show(SweepTerms terms) {
        texts(terms).forEach(TextField::setText);
        shown = Optional.of(terms);
    }

    /** @throws ConfigException naming the field that is wrong */
    SweepTerms terms() {
        Slo slo = shown.orElseThrow().slo();
        for (Map.Entry<Measure, TextField> limit : limits.entrySet()) {
            Slo soFar = slo;
            slo = Ui.read(
                    limit.getKey().kpi().shortLabel(),
                    limit.getValue(),
                    text -> TermsText.withLimits(soFar, limit.getKey(), text));
        }
        return new SweepTerms(
                TermsText.name(name.getText()),
                TermsText.name(by.getText()),
                slo,
                number("Price", price, Quantities::money),
                number("GPUs", gpus, TermsText::gpus),
                number("Required rate", required, TermsText::required),
                Ui.read(
                        "Settings",
                        stated,
                        text -> TermsText.stated(Stream.of(text.split(";", -1))
                                .filter(part -> !part.isBlank())
                                .toList())));
    }

    private Map<TextField, String> texts(SweepTerms terms) {
        Map<TextField, String> texts = new HashMap<>(Map.of(
                required,
                plain(terms.required()),
                price,
                plain(terms.gpuPrice()),
                gpus,
                plain(terms.gpus()),
                name,
                terms.name(),
                by,
                terms.by(),
                stated,
                terms.stated().entrySet().stream()
                        .map(fact -> fact.getKey() + "=" + fact.getValue())
                        .collect(joining("; "))));
        limits.forEach((measure, field) -> texts.put(field, TermsText.limits(terms.slo(), measure)));
        return texts;
    }

    private static String plain(OptionalDouble number) {
        return number.isPresent() ? Quantities.format(Unit.COUNT, Math.rint(number.getAsDouble() * 1e9) / 1e9) : "";
    }

    private static OptionalDouble number(String name, TextField field, Function<String, Double> parser) {
        return field.getText().isBlank() ? OptionalDouble.empty() : OptionalDouble.of(Ui.read(name, field, parser));
    }
}
