package dev.kvetch.training.result;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.config.file.Yaml;
import dev.kvetch.model.text.Text;
import dev.kvetch.training.drill.Digest;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * All that one pupil has done. The file that keeps it between runs is also the one that is handed in.
 *
 * @param id tells two pupils of one name apart, and two files of one pupil together
 * @param name empty until the pupil gives it
 * @param lessons the ids of those that were finished
 * @param hints how many were taken, by the drill's id, so that starting it again does not undo them
 * @param attempts oldest first
 */
public record PupilRecord(
        String id, String name, SortedSet<String> lessons, SortedMap<String, Integer> hints, List<Attempt> attempts) {
    public static final String ENDING = ".results";

    private static final int LONGEST_NAME = 60;

    public static PupilRecord fresh() {
        return new PupilRecord(UUID.randomUUID().toString(), "", new TreeSet<>(), new TreeMap<>(), List.of());
    }

    /** @throws ConfigException when the file is none, or is not as Kvetch wrote it */
    public static PupilRecord read(Path file) {
        Yaml yaml =
                Yaml.read(file).version(1).keys("version", "pupil", "name", "lessons", "hints", "attempts", "check");
        SortedMap<String, Integer> hints = new TreeMap<>();
        yaml.entries("hints")
                .forEach(entry ->
                        hints.put(entry.key().text(), entry.value().as(text -> Quantities.whole(text, 0, 100))));
        PupilRecord read = new PupilRecord(
                yaml.text("pupil", ""),
                yaml.text("name", ""),
                new TreeSet<>(yaml.texts("lessons")),
                hints,
                yaml.items("attempts").stream().map(Attempt::read).toList());
        if (!yaml.text("check", "").equals(read.check())) {
            throw new ConfigException(file + ": it was cut off or changed after Kvetch wrote it");
        }
        return read;
    }

    public String text() {
        Map<String, Object> yaml = new LinkedHashMap<>();
        yaml.put("version", 1);
        yaml.put("pupil", id);
        yaml.put("name", name);
        yaml.put("lessons", List.copyOf(lessons));
        yaml.put("hints", new LinkedHashMap<>(hints));
        yaml.put("attempts", attempts.stream().map(Attempt::written).toList());
        yaml.put("check", check());
        return Yaml.write(yaml);
    }

    public PupilRecord named(String typed) {
        return new PupilRecord(
                id, Text.line(typed.replaceAll("\\p{Z}+", " "), LONGEST_NAME).strip(), lessons, hints, attempts);
    }

    public PupilRecord withLesson(String lesson) {
        SortedSet<String> more = new TreeSet<>(lessons);
        more.add(lesson);
        return new PupilRecord(id, name, more, hints, attempts);
    }

    public PupilRecord withHint(String drill) {
        SortedMap<String, Integer> more = new TreeMap<>(hints);
        more.merge(drill, 1, Integer::sum);
        return new PupilRecord(id, name, lessons, more, attempts);
    }

    public PupilRecord with(Attempt attempt) {
        return new PupilRecord(
                id,
                name,
                lessons,
                hints,
                Stream.concat(attempts.stream(), Stream.of(attempt)).toList());
    }

    public int hintsFor(String drill) {
        return hints.getOrDefault(drill, 0);
    }

    /** Oldest first. All but the first were made by a pupil who had seen the truth. */
    public List<Attempt> attemptsAt(String drill) {
        return attempts.stream()
                .filter(attempt -> attempt.drill().equals(drill))
                .toList();
    }

    /** Of the values, so that line endings do not matter. It shows damage and a casual edit, and is no signature. */
    private String check() {
        return Digest.of(Stream.of(
                        Stream.of(id, name),
                        lessons.stream(),
                        hints.entrySet().stream().map(hint -> hint.getKey() + "=" + hint.getValue()),
                        attempts.stream().map(Attempt::checked))
                .flatMap(Function.identity())
                .map(text -> text.replaceAll("[\\p{Z}\\s]+", ""))
                .toList());
    }
}
