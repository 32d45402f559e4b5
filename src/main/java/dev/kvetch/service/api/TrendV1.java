package dev.kvetch.service.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.model.kpi.Readings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The points of a chart, as they go on from those that the console has. */
public record TrendV1(
        @JsonProperty("kept") Overlap kept,
        @JsonProperty("added") List<ReadingsV1> added,
        @JsonProperty("tables") TablesV1 tables) {
    public static TrendV1 from(List<Readings> points, List<Readings> before) {
        TablesV1.Writer tables = new TablesV1.Writer();
        Overlap kept = Overlap.of(before, points);
        List<ReadingsV1> added = IntStream.range(kept.keep(), points.size())
                .mapToObj(place -> ReadingsV1.from(
                        points.get(place),
                        points.subList(Math.max(0, place - 1), place).stream().findFirst(),
                        tables))
                .toList();
        return new TrendV1(kept, added, tables.done());
    }

    public List<Readings> toModel(List<Readings> before) {
        TablesV1.Read read = tables.read();
        List<Readings> points = new ArrayList<>(kept.applied(before, List.of()));
        for (ReadingsV1 point : added) {
            points.add(point.toModel(
                    points.isEmpty() ? Optional.empty() : Optional.of(points.get(points.size() - 1)), read));
        }
        return List.copyOf(points);
    }
}
