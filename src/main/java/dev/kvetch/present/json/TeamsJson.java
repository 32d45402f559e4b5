package dev.kvetch.present.json;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.present.view.AlertView;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** An adaptive card for a Teams workflow, which accepts a bare {@code text} too and then posts nothing. */
public record TeamsJson(
        @JsonProperty("type") String type,
        @JsonProperty("attachments") List<Attachment> attachments) {
    record Attachment(
            @JsonProperty("contentType") String contentType,
            @JsonProperty("contentUrl") Optional<String> contentUrl,
            @JsonProperty("content") Card content) {}

    record Card(
            @JsonProperty("$schema") String schema,
            @JsonProperty("type") String type,
            @JsonProperty("version") String version,
            @JsonProperty("body") List<Block> body) {}

    record Block(
            @JsonProperty("type") String type,
            @JsonProperty("text") String text,
            @JsonProperty("wrap") boolean wrap,
            @JsonProperty("weight") String weight,
            @JsonProperty("color") String color,
            @JsonProperty("isSubtle") boolean subtle) {
        /** A block is Markdown with date functions. A space of no width keeps a name from becoming a link, a mention or a date. */
        static Block of(String text, String weight, String color, boolean subtle) {
            return new Block(
                    "TextBlock", text.replaceAll("](?=\\()|\\{(?=\\{)|<", "$0\u200B"), true, weight, color, subtle);
        }
    }

    private static final String USUAL = "Default";
    /** In characters. Each can take six bytes, and a card over 28 KB is accepted and then dropped. */
    private static final int LONGEST_BODY = 2000;

    public static TeamsJson of(AlertView view) {
        String color = switch (view.health()) {
            case CRITICAL -> "Attention";
            case WARNING -> "Warning";
            case FINE -> "Good";
            default -> USUAL;
        };
        List<Block> blocks = new ArrayList<>(List.of(Block.of(view.title(), "Bolder", color, false)));
        int room = LONGEST_BODY;
        for (String line : view.body()) {
            if (line.length() <= room) {
                room -= line.length();
                blocks.add(Block.of(line, USUAL, USUAL, false));
            }
        }
        blocks.add(Block.of(view.footer(), USUAL, USUAL, true));
        return new TeamsJson(
                "message",
                List.of(new Attachment(
                        "application/vnd.microsoft.card.adaptive",
                        Optional.empty(),
                        new Card(
                                "http://adaptivecards.io/schemas/adaptive-card.json", "AdaptiveCard", "1.2", blocks))));
    }
}
