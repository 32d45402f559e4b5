package dev.kvetch.config.workload;

import static java.util.stream.Collectors.joining;

import dev.kvetch.model.text.Text;
import java.util.List;

/**
 * The file that a workload came from, and what of it is not sent.
 *
 * @param partial whether only its beginning was read
 * @param omissions clauses, such as "not sent: id"
 */
public record FileOrigin(String name, boolean partial, List<String> omissions) {

    public String line(int number) {
        return name + ", line " + number;
    }

    String holding(int count, String noun) {
        return (partial ? "the first " : "") + Text.count(count, noun) + " from " + name;
    }

    String remarks() {
        return omissions.stream().map(clause -> "; " + clause).collect(joining());
    }
}
