package dev.kvetch.model.result;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * One request's timings, as far as it got. Times are seconds from the moment of sending.
 *
 * @param seed gives its generated prompt again
 * @param outputTokens as the server counted them; chunks are not tokens
 * @param hiddenTokens those of the output tokens that were reasoning, and were never streamed
 * @param warnings ids, which {@link #explain} puts in words
 */
public record ProbeResult(
        long sent,
        long seed,
        String model,
        Waterfall waterfall,
        List<Chunk> chunks,
        double e2e,
        OptionalInt outputTokens,
        OptionalInt promptTokens,
        int cachedTokens,
        int hiddenTokens,
        Optional<String> finishReason,
        Optional<RequestFailure> error,
        List<String> warnings) {

    public static final String BUFFERED = "buffered";
    public static final String NO_USAGE = "no-usage";
    public static final String CHUNKS_ARE_NOT_TOKENS = "chunks-are-not-tokens";
    public static final String HIDDEN_REASONING = "hidden-reasoning";
    public static final String NO_OUTPUT = "no-output";
    public static final String CACHED_PROMPT = "cached-prompt";
    public static final String OTHER_MODEL = "other-model";

    public boolean ok() {
        return error.isEmpty();
    }

    /** To the first text, reasoning or tool call. */
    public OptionalDouble ttft() {
        return chunks.stream().mapToDouble(Chunk::at).findFirst();
    }

    public OptionalDouble ttftAnswer() {
        return chunks.stream()
                .filter(chunk -> chunk.kind() == Chunk.Kind.ANSWER)
                .mapToDouble(Chunk::at)
                .findFirst();
    }

    /** What a client would send back as the assistant's message. Reasoning is no part of it. */
    public String answer() {
        return chunks.stream()
                .filter(chunk -> chunk.kind() == Chunk.Kind.ANSWER)
                .map(Chunk::text)
                .collect(joining());
    }

    public List<Double> gaps() {
        return IntStream.range(1, chunks.size())
                .mapToObj(i -> chunks.get(i).at() - chunks.get(i - 1).at())
                .toList();
    }

    /** Of an answer that never ended, the silence after its last output counts too. */
    public OptionalDouble longestGap() {
        return DoubleStream.concat(gaps().stream().mapToDouble(Double::doubleValue), silence().stream())
                .max();
    }

    public OptionalDouble silence() {
        return ok() || chunks.isEmpty()
                ? OptionalDouble.empty()
                : OptionalDouble.of(e2e - chunks.get(chunks.size() - 1).at());
    }

    /** The server's count, or else the number of chunks. */
    public int tokens() {
        return outputTokens.orElse(chunks.size());
    }

    public int streamedTokens() {
        return tokens() - hiddenTokens;
    }

    /** From the first output to the last, over the streamed tokens after the first. */
    public OptionalDouble tpot() {
        return chunks.size() < 2 || streamedTokens() < 2
                ? OptionalDouble.empty()
                : OptionalDouble.of(
                        (chunks.get(chunks.size() - 1).at() - chunks.get(0).at()) / (streamedTokens() - 1));
    }

    /** By the operator, and not by the server. */
    public boolean stopped() {
        return error.filter(failure -> failure.kind() == RequestFailure.Kind.STOPPED)
                .isPresent();
    }

    public boolean buffered() {
        return warnings.contains(BUFFERED);
    }

    public List<Waterfall.Stage> stages() {
        return waterfall.stages(ttft());
    }

    public ProbeResult failing(RequestFailure why) {
        return new ProbeResult(
                sent,
                seed,
                model,
                waterfall,
                chunks,
                e2e,
                outputTokens,
                promptTokens,
                cachedTokens,
                hiddenTokens,
                finishReason,
                Optional.of(why),
                warnings);
    }

    ProbeResult withoutText() {
        return new ProbeResult(
                sent,
                0,
                model,
                waterfall,
                chunks.stream()
                        .map(chunk -> new Chunk(chunk.at(), chunk.kind(), ""))
                        .toList(),
                e2e,
                outputTokens,
                promptTokens,
                cachedTokens,
                hiddenTokens,
                finishReason,
                error,
                warnings);
    }

    public ProbeResult withWarnings(List<String> found) {
        return new ProbeResult(
                sent,
                seed,
                model,
                waterfall,
                chunks,
                e2e,
                outputTokens,
                promptTokens,
                cachedTokens,
                hiddenTokens,
                finishReason,
                error,
                List.copyOf(found));
    }

    public static String explain(String warning) {
        return switch (warning) {
            case BUFFERED ->
                "The chunks came in bursts, so a proxy is buffering the stream. TTFT and the gaps are the proxy's, not the engine's.";
            case NO_USAGE -> "The server gave no token count, so chunks were counted as tokens.";
            case CHUNKS_ARE_NOT_TOKENS ->
                "Chunks and tokens differ in number, so the gaps are between chunks. TPOT is per token.";
            case HIDDEN_REASONING ->
                "The model reasoned without streaming it. TTFT includes that time, and TPOT covers only the streamed tokens.";
            case NO_OUTPUT -> "The answer ended without any text, so there is no TTFT.";
            case CACHED_PROMPT ->
                "Most of the prompt was in the prefix cache, so TTFT is shorter than for a new prompt.";
            case OTHER_MODEL -> "The answer came from a different model than the one requested.";
            default -> warning;
        };
    }
}
