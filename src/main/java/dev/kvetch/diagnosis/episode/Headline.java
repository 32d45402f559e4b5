package dev.kvetch.diagnosis.episode;

import dev.kvetch.diagnosis.symptom.Symptom;
import dev.kvetch.diagnosis.threshold.Delays;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.cause.SymptomKind;
import java.util.List;
import java.util.Optional;

/** Picks the symptom that an episode's headline names. Two that come and go must not take turns at every scrape. */
final class Headline {
    private List<Object> shown = List.of();
    private long changed;

    /** @param symptoms worst first */
    Optional<Symptom> choose(List<Symptom> symptoms, long now) {
        Optional<Symptom> same = symptoms.stream()
                .filter(symptom -> subject(symptom).equals(shown))
                .findFirst();
        Optional<Symptom> worst = symptoms.stream().findFirst();
        if (worst.isEmpty() || (same.isPresent() && !replaces(worst.get(), same.get(), now))) {
            return same;
        }
        shown = subject(worst.get());
        changed = now;
        return worst;
    }

    private boolean replaces(Symptom worst, Symptom present, long now) {
        boolean graver = worst.severity().compareTo(present.severity()) > 0
                || worst.kind().compareTo(present.kind()) < 0;
        return worst.kind() == SymptomKind.STALL || (graver && now - changed >= Delays.HEADLINE_MILLIS);
    }

    private static List<Object> subject(Symptom symptom) {
        return symptom.facts().get(0) instanceof Fact.SlowLatency slow ? List.of(slow.kpi()) : List.of(symptom.kind());
    }
}
