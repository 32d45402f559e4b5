package dev.kvetch.storage.format;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.model.result.Gaps;
import dev.kvetch.model.result.SweepRequest;
import java.util.List;

/**
 * One request of a saved sweep.
 *
 * @param gaps a length in seconds, how often it came, the next length, and so on
 */
record SweepRequestV1(
        @JsonProperty("due") double due,

        @JsonProperty("source") @JsonInclude(JsonInclude.Include.NON_EMPTY)
        String source,

        @JsonProperty("session") int session,
        @JsonProperty("turn") int turn,
        @JsonProperty("ttft") double ttft,
        @JsonProperty("tpot") double tpot,
        @JsonProperty("e2e") double e2e,
        @JsonProperty("gaps") List<Double> gaps,
        @JsonProperty("prompt_asked") double promptAsked,
        @JsonProperty("prompt_tokens") double promptTokens,
        @JsonProperty("cached_tokens") double cachedTokens,
        @JsonProperty("output_asked") double outputAsked,
        @JsonProperty("output_tokens") double outputTokens,
        @JsonProperty("finish_reason") String finishReason,

        @JsonProperty("error") @JsonInclude(JsonInclude.Include.NON_EMPTY)
        String error) {
    static SweepRequestV1 from(SweepRequest request) {
        SweepRequest.Asked asked = request.asked();
        return new SweepRequestV1(
                request.due(),
                asked.source(),
                asked.session(),
                asked.turn(),
                request.ttft(),
                request.tpot(),
                request.e2e(),
                request.gaps().pairs(),
                asked.promptTokens(),
                request.promptTokens(),
                request.cachedTokens(),
                asked.outputTokens(),
                request.outputTokens(),
                request.finishReason(),
                request.error());
    }

    SweepRequest toModel() {
        return new SweepRequest(
                due,
                new SweepRequest.Asked(source, session, turn, promptAsked, outputAsked),
                ttft,
                tpot,
                e2e,
                Gaps.ofPairs(gaps),
                promptTokens,
                cachedTokens,
                outputTokens,
                finishReason,
                error);
    }
}
