package dev.kvetch.storage.history;

import dev.kvetch.model.metric.Span;
import dev.kvetch.model.observation.Observation;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Some replicas' and GPUs' frames, to be read one after another. What all of them need is fetched once. */
public final class FrameQuery {
    private final Database database;
    private final Map<String, Map<String, List<FrameTables.Stamp>>> byNameAndOrigin;
    private final Map<Long, List<byte[]>> recent;

    FrameQuery(Database database, List<FrameTables.Stamp> stamps, Span span) {
        this.database = database;
        this.byNameAndOrigin = stamps.stream()
                .collect(Collectors.groupingBy(
                        FrameTables.Stamp::name,
                        LinkedHashMap::new,
                        Collectors.groupingBy(FrameTables.Stamp::origin, LinkedHashMap::new, Collectors.toList())));
        Set<Long> ids = stamps.stream().map(FrameTables.Stamp::id).collect(Collectors.toSet());
        this.recent = ids.isEmpty()
                ? Map.of()
                : database.read(tables -> tables.frames().recent(ids, span), Map.of());
    }

    Set<String> names() {
        return byNameAndOrigin.keySet();
    }

    /** {@code each} is given the frames from one origin at a time. */
    public void read(String name, Span span, History.Detail detail, Consumer<List<Observation>> each) {
        for (List<FrameTables.Stamp> stamps :
                byNameAndOrigin.getOrDefault(name, Map.of()).values()) {
            List<FrameTables.Stamp> within =
                    stamps.stream().filter(stamp -> stamp.mayHave(span)).toList();
            List<Observation> found =
                    database.read(tables -> tables.frames().read(within, span, detail, recent), List.of());
            if (!found.isEmpty()) {
                each.accept(found);
            }
        }
    }
}
