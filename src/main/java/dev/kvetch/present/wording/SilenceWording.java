package dev.kvetch.present.wording;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.incident.Silence;
import dev.kvetch.model.text.Text;
import java.util.List;
import java.util.stream.Stream;

/** The sentences about silences. */
public final class SilenceWording {
    private SilenceWording() {}

    /** Such as "Overload on vllm-0" or "Everything on model llama-70b". */
    public static String scope(Silence silence) {
        List<String> names = Stream.concat(
                        silence.models().stream().sorted().map(model -> "model " + model),
                        silence.sources().stream().sorted(Text.NAME_ORDER))
                .toList();
        String where = names.size() > 3
                ? String.join(", ", names.subList(0, 2)) + " and " + (names.size() - 2) + " more"
                : String.join(", ", names);
        return silence.cause().map(Cause::label).orElse("Everything") + (names.isEmpty() ? "" : " on " + where);
    }

    /** Such as "until 14:00, by ana: new drivers". */
    public static String terms(Silence silence, long now, Times times) {
        String start = silence.span().from() > now
                ? "from " + times.deadline(silence.span().from()) + " "
                : "";
        return start
                + "until " + times.deadline(silence.span().to()) + ", by " + silence.by()
                + (silence.reason().isEmpty() ? "" : ": " + silence.reason());
    }
}
