package dev.kvetch.config.profile;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Yaml;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * How to scrape a server that loads models on demand, and has a page of metrics for each.
 *
 * @param greeting tells it from the same engine with one model
 * @param list the path of the JSON that lists its models
 * @param items a JSON pointer to that list; {@code name}, {@code state} and {@code failed} point into one item
 * @param failed is true of a model whose process ended with an error
 * @param awake the states in which a model can be asked without being loaded or woken
 * @param parameter names the model in the query of the metrics page
 * @param query the other parameters, which every request for a model's page carries
 */
public record ModelPages(
        Profile.Signature greeting,
        String list,
        String items,
        String name,
        String state,
        Optional<String> failed,
        List<String> awake,
        String parameter,
        Map<String, String> query) {

    static ModelPages read(Yaml yaml) {
        yaml.keys("greeting", "list", "items", "name", "state", "failed", "awake", "parameter", "query");
        Map<String, String> query = new LinkedHashMap<>();
        yaml.entries("query")
                .forEach(entry -> query.put(entry.key().text(), entry.value().text()));
        return new ModelPages(
                ProfileReader.signature(yaml.require("greeting")),
                yaml.require("list").as(ProfileReader::path),
                yaml.require("items").as(ModelPages::pointer),
                yaml.require("name").as(ModelPages::pointer),
                yaml.require("state").as(ModelPages::pointer),
                yaml.get("failed", ModelPages::pointer),
                yaml.require("awake").items().stream().map(Yaml::text).toList(),
                yaml.require("parameter").text(),
                Collections.unmodifiableMap(query));
    }

    private static String pointer(String text) {
        if (!text.startsWith("/")) {
            throw new ConfigException("a JSON pointer begins with /, as in /status/value");
        }
        return text;
    }
}
