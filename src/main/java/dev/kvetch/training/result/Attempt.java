package dev.kvetch.training.result;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.config.file.Yaml;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * One answer to a drill. It holds no cause, since pupils pass their files around on one stick.
 *
 * @param drill its id
 */
public record Attempt(String drill, String name, Instant time, int score, int hints, long seconds) {
    static Attempt read(Yaml yaml) {
        yaml.keys("drill", "name", "time", "score", "hints", "seconds");
        return new Attempt(
                yaml.require("drill").text(),
                yaml.require("name").text(),
                yaml.require("time").as(Attempt::time),
                yaml.require("score").as(text -> Quantities.whole(text, 0, 100)),
                yaml.require("hints").as(text -> Quantities.whole(text, 0, 100)),
                yaml.require("seconds").as(text -> Quantities.whole(text, 0, Integer.MAX_VALUE)));
    }

    Map<String, Object> written() {
        Map<String, Object> yaml = new LinkedHashMap<>();
        yaml.put("drill", drill);
        yaml.put("name", name);
        yaml.put("time", time.toString());
        yaml.put("score", score);
        yaml.put("hints", hints);
        yaml.put("seconds", seconds);

        return yaml;
    }

    String checked() {
        return String.join("|", drill, name, time.toString(), score + " " + hints + " " + seconds);
    }

    private static Instant time(String text) {
        try {
            return Instant.parse(text);
        } catch (DateTimeParseException wrong) {
            throw new ConfigException("that is no time", wrong);
        }
    }
}
