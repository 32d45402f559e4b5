package dev.kvetch.training.result;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.config.file.Yaml;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One answer to a drill.
 *
 * @param drill its id
 * @param named the ids of the causes that the pupil named
 */
public record Attempt(String drill, String name, Instant time, int score, int hints, long seconds, List<String> named) {
    static Attempt read(Yaml yaml) {
        yaml.keys("drill", "name", "time", "score", "hints", "seconds", "named");
        return new Attempt(
                yaml.require("drill").text(),
                yaml.require("name").text(),
                yaml.require("time").as(Attempt::time),
                yaml.require("score").as(text -> Quantities.whole(text, 0, 100)),
                yaml.require("hints").as(text -> Quantities.whole(text, 0, 100)),
                yaml.require("seconds").as(text -> Quantities.whole(text, 0, Integer.MAX_VALUE)),
                yaml.texts("named"));
    }

    Map<String, Object> written() {
        Map<String, Object> yaml = new LinkedHashMap<>();
        yaml.put("drill", drill);
        yaml.put("name", name);
        yaml.put("time", time.toString());
        yaml.put("score", score);
        yaml.put("hints", hints);
        yaml.put("seconds", seconds);
        yaml.put("named", new ArrayList<>(named));
        return yaml;
    }

    String checked() {
        return String.join(
                "|", drill, name, time.toString(), score + " " + hints + " " + seconds, String.join(" ", named));
    }

    private static Instant time(String text) {
        try {
            return Instant.parse(text);
        } catch (DateTimeParseException wrong) {
            throw new ConfigException("that is no time", wrong);
        }
    }
}
