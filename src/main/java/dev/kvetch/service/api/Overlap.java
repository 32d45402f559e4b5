package dev.kvetch.service.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.stream.Stream;

/** How a list goes on from the one in the message before: without its first {@code skip}, the next {@code keep} stay, and new ones follow. */
@JsonInclude(JsonInclude.Include.NON_DEFAULT)
record Overlap(
        @JsonProperty("skip") int skip,
        @JsonProperty("keep") int keep) {
    /** By identity, since what stays in a list is the very same object. */
    static Overlap of(List<?> before, List<?> now) {
        int skip = 0;
        while (skip < before.size() && (now.isEmpty() || before.get(skip) != now.get(0))) {
            skip++;
        }
        int keep = 0;
        while (keep < now.size() && skip + keep < before.size() && before.get(skip + keep) == now.get(keep)) {
            keep++;
        }
        return new Overlap(keep == 0 ? 0 : skip, keep);
    }

    <T> List<T> added(List<T> now) {
        return now.subList(keep, now.size());
    }

    <T> List<T> applied(List<T> before, List<T> added) {
        return Stream.concat(before.subList(skip, skip + keep).stream(), added.stream())
                .toList();
    }
}
