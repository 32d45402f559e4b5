package dev.kvetch.present.wording;

import static dev.kvetch.present.wording.HeadroomWording.rate;

import dev.kvetch.model.cause.Advice;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.text.Text;
import dev.kvetch.present.wording.FactWording.Phrase;
import java.util.List;
import java.util.Map;

/** Chooses the template, and gives the figures, for what an incident says of capacity. */
final class CapacityPhrases {
    private CapacityPhrases() {}

    static Phrase of(Fact.NearKnee near) {
        String key = near.seconds() > 0 ? "near_knee.soon" : "near_knee.reached";
        // Rounded, so that it does not seem exact or change at every scrape.
        long seconds = near.seconds() < 90
                ? Math.max(10, Math.round(near.seconds() / 10) * 10)
                : Math.round(near.seconds() / 60) * 60;
        return new Phrase(
                List.of(Double.isNaN(near.seconds()) ? "near_knee" : key),
                Map.of(
                        "rate",
                        rate(near.rate()),
                        "knee",
                        rate(near.knee()),
                        "time",
                        IncidentWording.duration(seconds)));
    }

    static Phrase of(Advice.AddReplicas add) {
        String atLeast = add.atBest() ? "at least " : "";
        return new Phrase(
                List.of("add_replicas"),
                Map.of(
                        "more", atLeast + Text.count(add.more(), "replica"),
                        "total", Text.count(add.total(), "replica"),
                        "rate", (add.atBest() ? "at best " : "about ") + rate(add.rate())));
    }

    static Phrase of(Advice.Drain drain) {
        return new Phrase(
                List.of("drain." + outcome(drain)),
                Map.of(
                        "others", drain.others() == 1 ? "other replica" : drain.others() + " other replicas",
                        "rate", rate(drain.rate()),
                        "low", rate(drain.low()),
                        "high", rate(drain.high())));
    }

    private static String outcome(Advice.Drain drain) {
        if (drain.others() == 0) {
            return "alone";
        }
        if (Double.isNaN(drain.low() + drain.rate())) {
            return "unknown";
        }
        if (drain.rate() <= drain.low()) {
            return "fits";
        }
        return drain.rate() > drain.high() ? "too_much" : "unsure";
    }
}
