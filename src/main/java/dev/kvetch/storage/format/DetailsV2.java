package dev.kvetch.storage.format;

import static dev.kvetch.storage.format.FormatJson.each;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.incident.Cost;
import dev.kvetch.model.incident.Details;
import dev.kvetch.model.incident.Response;
import dev.kvetch.model.incident.Root;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * What an incident has besides its verdicts and its explanation. A reader of version 1 passes over it, and loses nothing that it can show.
 * An effect or a chapter with an unknown cause is read as unexplained.
 */
record DetailsV2(
        @JsonProperty("key") String key,
        @JsonProperty("root") RootV2 root,
        @JsonProperty("effects") List<EffectV2> effects,
        @JsonProperty("chapters") List<ChapterV2> chapters,
        @JsonProperty("changes") List<EventV1> changes,
        @JsonProperty("returns") int returns,
        @JsonProperty("recovering") boolean recovering,
        @JsonProperty("late") long late,
        @JsonProperty("failed") long failed,
        @JsonProperty("refused") long refused,

        @JsonProperty("spread_at") @JsonInclude(JsonInclude.Include.NON_ABSENT)
        Optional<Long> spreadAt,

        @JsonProperty("responses") @JsonInclude(JsonInclude.Include.NON_ABSENT)
        Optional<List<ResponseV2>> responses) {
    /** One of an unknown kind is read as a note. */
    record ResponseV2(
            @JsonProperty("at") long at,
            @JsonProperty("by") String by,
            @JsonProperty("kind") String kind,
            @JsonProperty("text") String text) {
        static ResponseV2 from(Response response, IdMapper ids) {
            return new ResponseV2(
                    response.at(), response.by(), ids.id(IdTable.RESPONSE, response.kind()), response.text());
        }

        Response toModel(IdMapper ids) {
            return new Response(at, by, ids.find(IdTable.RESPONSE, kind).orElse(Response.Kind.NOTE), text);
        }
    }

    record RootV2(
            @JsonProperty("kind") String kind,
            @JsonProperty("name") String name,
            @JsonProperty("up") int up,
            @JsonProperty("total") int total) {}

    record EffectV2(
            @JsonProperty("source") String source,
            @JsonProperty("cause") String cause) {}

    record ChapterV2(
            @JsonProperty("at") long at,
            @JsonProperty("source") String source,
            @JsonProperty("cause") String cause) {}

    static DetailsV2 from(Details details, IdMapper ids) {
        Root root = details.root();
        return new DetailsV2(
                details.key(),
                new RootV2(ids.id(IdTable.ROOT, root.kind()), root.name(), root.up(), root.total()),
                each(details.effects(), effect -> new EffectV2(effect.source(), ids.id(IdTable.CAUSE, effect.cause()))),
                each(
                        details.chapters(),
                        chapter ->
                                new ChapterV2(chapter.at(), chapter.source(), ids.id(IdTable.CAUSE, chapter.cause()))),
                each(details.changes(), change -> EventV1.from(change, ids)),
                details.returns(),
                details.recovering(),
                details.cost().late(),
                details.cost().failed(),
                details.cost().refused(),
                Optional.of(details.spreadAt()).filter(time -> time > 0),
                Optional.of(each(details.responses(), response -> ResponseV2.from(response, ids)))
                        .filter(some -> !some.isEmpty()));
    }

    Details toModel(IdMapper ids) {
        Function<String, Cause> cause = id -> ids.find(IdTable.CAUSE, id).orElse(Cause.UNEXPLAINED);
        return new Details(
                key,
                ids.find(IdTable.ROOT, root.kind)
                        .map(kind -> new Root(kind, root.name, root.up, root.total))
                        .orElse(Root.REPLICAS),
                each(effects, effect -> new Details.Effect(effect.source, cause.apply(effect.cause))),
                each(chapters, chapter -> new Details.Chapter(chapter.at, chapter.source, cause.apply(chapter.cause))),
                each(changes, change -> change.toModel(ids)),
                returns,
                recovering,
                new Cost(late, failed, refused),
                spreadAt.orElse(0L),
                each(responses.orElse(List.of()), response -> response.toModel(ids)));
    }
}
