package dev.kvetch.storage.format;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.metric.Span;

/** Where the figures of a link were measured. The values themselves stand in the link, where version 1 has them. */
record FiguresV2(
        @JsonProperty("before") PlaceV2 before,
        @JsonProperty("now") PlaceV2 now,
        @JsonProperty("worst") PlaceV2 worst,
        @JsonProperty("estimated") boolean estimated) {

    private static final PlaceV2 NOWHERE = new PlaceV2("", 0, 0, "frames");

    /** For a link that was stored without any. */
    static final FiguresV2 NONE = new FiguresV2(NOWHERE, NOWHERE, NOWHERE, false);

    record PlaceV2(
            @JsonProperty("source") String source,
            @JsonProperty("from") long from,
            @JsonProperty("to") long to,
            @JsonProperty("origin") String origin) {
        static PlaceV2 of(Fact.Figure figure, IdMapper ids) {
            return new PlaceV2(
                    figure.part(),
                    figure.span().from(),
                    figure.span().to(),
                    ids.id(IdTable.FIGURE_ORIGIN, figure.from()));
        }

        Fact.Figure with(double value, IdMapper ids) {
            return new Fact.Figure(
                    source,
                    new Span(from, to),
                    value,
                    ids.find(IdTable.FIGURE_ORIGIN, origin).orElse(Fact.From.FRAMES));
        }
    }

    static FiguresV2 from(Explanation.Link link, IdMapper ids) {
        return new FiguresV2(
                PlaceV2.of(link.before(), ids),
                PlaceV2.of(link.now(), ids),
                PlaceV2.of(link.worst(), ids),
                link.estimated());
    }
}
