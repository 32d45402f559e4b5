package dev.kvetch.probe;

import dev.kvetch.config.site.Target;
import dev.kvetch.model.metric.Exact;
import dev.kvetch.model.result.Chunk;
import dev.kvetch.model.result.Measure;
import dev.kvetch.model.result.ProbeResult;
import dev.kvetch.model.result.ProbeSpec;
import dev.kvetch.model.result.RequestFailure;
import dev.kvetch.model.result.Waterfall;
import dev.kvetch.model.text.Text;
import dev.kvetch.net.Problems;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.function.UnaryOperator;
import okio.BufferedSource;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.BooleanNode;

/** Reads an event stream, OpenAI's kind or Triton's. It does no timing of its own: the clock is asked as each event ends. */
final class StreamReader {
    private static final JsonMapper JSON = JsonMapper.shared();
    private static final int LONGEST_EVENT = 1024 * 1024;
    private static final Set<String> KEEP_ALIVES = Set.of("ping", "keepalive", "keep-alive", "heartbeat");

    /** No engine decodes this fast, so such gaps mean that the events were held back and sent together. */
    static final double BUFFERED_GAP_SECONDS = 0.000_5;

    private final DoubleSupplier clock;
    private final Consumer<Chunk> listener;
    private final ProbeSpec spec;
    private final int mostChunks;
    private final List<Chunk> chunks = new ArrayList<>();
    private OptionalInt outputTokens = OptionalInt.empty();
    private OptionalInt promptTokens = OptionalInt.empty();
    private Optional<String> finishReason = Optional.empty();
    private Optional<String> error = Optional.empty();
    private RequestFailure.Kind errorKind = RequestFailure.Kind.OTHER;
    private String model = "";
    private int cachedTokens;
    private int reasoningTokens;
    private boolean done;

    /** What the server called the event that is being read. Most call none anything. */
    private String eventName = "";

    private double ended = Double.NaN;

    StreamReader(DoubleSupplier clock, ProbeSpec spec, Consumer<Chunk> listener) {
        this.spec = spec;
        this.clock = clock;
        this.listener = listener;
        this.mostChunks = 4 * spec.maxTokens() + 100;
    }

    /** Reads to the stream's end or its first error. What came before a failure is kept. */
    void read(BufferedSource stream) throws IOException {
        StringBuilder data = new StringBuilder();
        long total = 0;
        while (!done && error.isEmpty() && !stream.exhausted()) {
            long end = stream.indexOf((byte) '\n', 0, LONGEST_EVENT);
            total += end + 1;
            if ((end < 0 && stream.getBuffer().size() >= LONGEST_EVENT)
                    || data.length() > LONGEST_EVENT
                    || total > Target.MAX_BODY) {
                error = Optional.of("the stream is too large to be an answer");
                return;
            }
            String line = (end < 0 ? stream.readUtf8() : stream.readUtf8(end + 1))
                    .replace("\uFEFF", "")
                    .strip();
            if (line.startsWith("event:")) {
                eventName = line.substring(6).strip();
            } else if (line.startsWith("data:") || line.startsWith("error:")) {
                // Older llama.cpp sends its errors in a field of their own.
                data.append(
                                line.startsWith("data:")
                                        ? line.substring(5).strip()
                                        : "{\"error\":" + line.substring(6) + "}")
                        .append('\n');
                // The blank line that ends an event may come in a later packet, and is not waited for.
                if (event(data.toString().strip(), clock.getAsDouble())) {
                    data.setLength(0);
                }
            } else if (line.isEmpty()) {
                endEvent(data.toString().strip());
                data.setLength(0);
            }
        }
    }

    /** @param unread its data, if that was no JSON */
    private void endEvent(String unread) {
        if (!unread.isEmpty() && eventName.equals("error")) {
            reported(unread);
        } else if (!unread.isEmpty() && !KEEP_ALIVES.contains(eventName)) {
            error = Optional.of("the server sent an event that is not JSON: " + unread);
        }
        eventName = "";
    }

    private void reported(String serverText) {
        error = Optional.of("the server reported: " + serverText);
        errorKind = RequestFailure.Kind.of(Problems.classify(serverText));
    }

    /** A gateway may write the field into every event, and leave it empty. */
    private static boolean holdsError(JsonNode field) {
        if (field.isString()) {
            return !field.asString().isEmpty();
        }
        return field.isNumber() || !field.isEmpty() || field.equals(BooleanNode.TRUE);
    }

    boolean failed() {
        return error.isPresent();
    }

    /** @param failure why reading stopped early, if it did */
    ProbeResult result(
            long sent,
            long seed,
            Waterfall waterfall,
            double now,
            Optional<RequestFailure> failure,
            UnaryOperator<String> quote) {
        String askedModel = spec.model();
        Optional<RequestFailure> why = error.map(text -> new RequestFailure(errorKind, quote.apply(text)))
                .or(() -> finishReason
                        .filter(reason -> reason.equals("error") || reason.equals("abort"))
                        .map(reason -> RequestFailure.of("the server ended the request with \"" + reason + "\"")))
                .or(() -> finishReason.isPresent() ? Optional.empty() : failure.or(this::unfinished));
        double e2e = Double.isNaN(ended) ? now : ended;
        ProbeResult bare = new ProbeResult(
                sent,
                seed,
                model.isEmpty() ? askedModel : model,
                waterfall,
                List.copyOf(chunks),
                e2e,
                outputTokens,
                promptTokens,
                cachedTokens,
                hiddenTokens(),
                finishReason,
                why,
                List.of());
        List<String> warnings = new ArrayList<>();
        if (buffered(bare)) {
            warnings.add(ProbeResult.BUFFERED);
        }
        if (why.isEmpty()) {
            if (chunks.isEmpty()) {
                warnings.add(ProbeResult.NO_OUTPUT);
            } else if (outputTokens.isEmpty()) {
                warnings.add(ProbeResult.NO_USAGE);
            } else if (Math.abs(bare.streamedTokens() - chunks.size()) > 1) { // The end-of-text token has no chunk.
                warnings.add(ProbeResult.CHUNKS_ARE_NOT_TOKENS);
            }
            if (reasoningIsHidden()) {
                warnings.add(ProbeResult.HIDDEN_REASONING);
            }
            if (2 * cachedTokens > promptTokens.orElse(Integer.MAX_VALUE)) {
                warnings.add(ProbeResult.CACHED_PROMPT);
            }
            if (!askedModel.isEmpty() && !bare.model().startsWith(askedModel) && !askedModel.startsWith(bare.model())) {
                warnings.add(ProbeResult.OTHER_MODEL);
            }
        }
        return bare.withWarnings(warnings);
    }

    private boolean reasoningIsHidden() {
        return reasoningTokens > 0 && chunks.stream().noneMatch(chunk -> chunk.kind() == Chunk.Kind.REASONING);
    }

    /** Some servers leave reasoning out of their count of output tokens. Then too few would be left for the chunks. */
    private int hiddenTokens() {
        return reasoningIsHidden() && outputTokens.orElse(0) - reasoningTokens >= Math.max(1, chunks.size() - 1)
                ? reasoningTokens
                : 0;
    }

    private void usage(JsonNode usage) {
        JsonNode output = either(usage, "completion_tokens", "output_tokens");
        JsonNode prompt = either(usage, "prompt_tokens", "input_tokens");
        // Ollama puts an all-zero usage in every chunk but the last.
        if (count(output) == 0 && count(prompt) == 0) {
            return;
        }
        outputTokens = output.isNumber() ? OptionalInt.of(count(output)) : outputTokens;
        promptTokens = prompt.isNumber() ? OptionalInt.of(count(prompt)) : promptTokens;
        cachedTokens = count(
                either(usage, "prompt_tokens_details", "input_tokens_details").path("cached_tokens"));
        JsonNode details = either(usage, "completion_tokens_details", "output_tokens_details");
        reasoningTokens = Math.max(count(details.path("reasoning_tokens")), count(usage.path("reasoning_tokens")));
    }

    private static JsonNode either(JsonNode node, String field, String otherName) {
        return node.path(node.hasNonNull(field) ? field : otherName);
    }

    /** Triton has no finish reason, and just ends its answer. */
    private Optional<RequestFailure> unfinished() {
        if (spec.api() != ProbeSpec.Api.TRITON) {
            return Optional.of(RequestFailure.of("the stream ended with no finish reason"));
        }
        return chunks.isEmpty() ? Optional.of(RequestFailure.of("the stream ended with no output")) : Optional.empty();
    }

    /** Speculation also sends tokens together, but a few at a time. A proxy's buffer holds dozens. */
    private static boolean buffered(ProbeResult result) {
        List<Double> gaps = result.gaps();
        double instant = Math.max(BUFFERED_GAP_SECONDS, result.e2e() / Math.max(1, gaps.size()) / 20);
        return gaps.size() >= 7
                && result.e2e() > 0.03
                && Exact.of(Measure.ITL.of(result)).median() < BUFFERED_GAP_SECONDS * 0.6
                && gaps.stream()
                                .filter(gap -> gap < Math.min(instant, 4 * BUFFERED_GAP_SECONDS))
                                .count()
                        >= 0.85 * gaps.size();
    }

    /** False when the data is not yet a whole JSON value. */
    private boolean event(String data, double at) {
        if (data.equals("[DONE]") || data.isEmpty()) {
            done = !data.isEmpty();
            ended = done ? at : ended;
            return true;
        }
        JsonNode event;
        try {
            event = JSON.readTree(data);
        } catch (JacksonException partial) {
            return false;
        }
        if (holdsError(event.path("error"))
                || text(event.path("object")).equals("error")
                || eventName.equals("error")) {
            String serverText = Problems.errorMessage(event);
            reported(serverText.isEmpty() ? data : serverText);
            return true;
        }
        model = text(event.path("model")).isEmpty() ? model : Text.line(text(event.path("model")), 200);
        usage(event.path("usage"));
        JsonNode choice = event.path("choices").path(0);
        if (!text(choice.path("finish_reason")).isEmpty()) {
            finishReason = Optional.of(Text.line(text(choice.path("finish_reason")), 40));
        }
        Deltas.output(event, at).ifPresent(chunk -> {
            chunks.add(chunk);
            listener.accept(chunk);
        });
        if (chunks.size() > mostChunks) {
            error = Optional.of("the server ignores max_tokens");
        }
        return true;
    }

    private static String text(JsonNode node) {
        return node.isString() ? node.asString() : "";
    }

    private static int count(JsonNode node) {
        return node.isNumber() ? Math.max(0, (int) node.asDouble()) : 0;
    }
}
