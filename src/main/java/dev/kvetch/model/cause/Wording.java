package dev.kvetch.model.cause;

import java.util.List;
import java.util.Optional;

/** Turns an explanation into sentences. The wiring passes one to history, which stores what the operator read. */
@FunctionalInterface
public interface Wording {
    /** The reasons are in the order of the explanation's notes. */
    record Sentences(
            String symptom,
            String story,
            List<String> ruledOut,
            List<String> notChecked,
            List<String> actions,
            Optional<String> caveat) {}

    Sentences of(Explanation explanation);
}
