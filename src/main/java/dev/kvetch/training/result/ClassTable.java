package dev.kvetch.training.result;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.model.text.Text;
import dev.kvetch.present.document.Csv;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The results of a class, by pupil and by drill. Only a first attempt counts.
 *
 * @param drills in the order of their first answers, and a hand-out's in its own order
 * @param problems a sentence for each file that was left out
 */
public record ClassTable(List<Column> drills, List<Row> pupils, List<String> problems) {
    private static final int MOST_FILES = 1000;
    private static final int MOST_DEPTH = 6;

    public record Column(String id, String name) {}

    /** @param name with its file's, where it is missing or two pupils have the same */
    public record Row(String name, PupilRecord record) {
        public Optional<Attempt> first(Column drill) {
            return record.attemptsAt(drill.id()).stream().findFirst();
        }
    }

    /** @throws ConfigException when the folder cannot be read, or holds no results */
    public static ClassTable of(Path folder) {
        Map<String, Map.Entry<Path, PupilRecord>> byPupil = new LinkedHashMap<>();
        List<String> problems = new ArrayList<>();
        for (Path file : files(folder)) {
            try {
                PupilRecord read = PupilRecord.read(file);
                // A pupil may hand in twice, and the later file holds all that the earlier did.
                byPupil.merge(
                        read.id(),
                        Map.entry(file, read),
                        BinaryOperator.maxBy(Comparator.comparingInt(
                                one -> one.getValue().attempts().size()
                                        + one.getValue().lessons().size())));
            } catch (ConfigException damaged) {
                problems.add("Left out: " + folder.relativize(file)
                        + " is cut off, was changed after Kvetch wrote it, or comes from a later Kvetch.");
            }
        }
        Map<String, Long> names = byPupil.values().stream()
                .collect(Collectors.groupingBy(one -> one.getValue().name(), Collectors.counting()));
        return of(
                byPupil.values().stream()
                        .map(one -> new Row(
                                name(one.getValue().name(), names, folder.relativize(one.getKey())), one.getValue()))
                        .sorted(Comparator.comparing(Row::name, String.CASE_INSENSITIVE_ORDER))
                        .toList(),
                problems);
    }

    public static ClassTable of(List<Row> pupils, List<String> problems) {
        List<Column> answered = pupils.stream()
                .flatMap(row -> row.record().attempts().stream())
                .sorted(Comparator.comparing(Attempt::time))
                .map(attempt -> new Column(attempt.drill(), attempt.name()))
                .distinct()
                .toList();
        List<String> sets = answered.stream().map(ClassTable::setOf).toList();
        return new ClassTable(
                answered.stream()
                        .sorted(Comparator.comparingInt((Column drill) -> sets.indexOf(setOf(drill)))
                                .thenComparing(Column::id, Text.NAME_ORDER))
                        .toList(),
                pupils,
                problems);
    }

    private static String name(String given, Map<String, Long> names, Path file) {
        if (given.isEmpty()) {
            return "No name (" + file + ")";
        }
        return names.getOrDefault(given, 0L) > 1 ? given + " (" + file + ")" : given;
    }

    private static String setOf(Column drill) {
        return drill.id().replaceFirst("-\\d+$", "");
    }

    /** Pupils' sticks are often copied into a folder each, and a mail program may add an ending. */
    private static List<Path> files(Path folder) {
        if (!Files.isDirectory(folder)) {
            throw new ConfigException(folder + " is no folder");
        }
        try (Stream<Path> all = Files.walk(folder, MOST_DEPTH)) {
            List<Path> files = all.filter(file ->
                            String.valueOf(file.getFileName()).matches("(?i)[^.].*\\" + PupilRecord.ENDING + "(\\..*)?")
                                    && Files.isRegularFile(file))
                    .limit(MOST_FILES + 1)
                    .sorted()
                    .toList();
            if (files.isEmpty() || files.size() > MOST_FILES) {
                throw new ConfigException(
                        folder + " must hold 1 to " + MOST_FILES + " files that end in " + PupilRecord.ENDING);
            }
            return files;
        } catch (IOException | UncheckedIOException unreadable) {
            throw new ConfigException(folder + " cannot be read: " + unreadable.getMessage(), unreadable);
        }
    }

    /** Its titles, a row for each pupil, and the averages when there are several. */
    public List<List<String>> rows() {
        List<List<String>> rows = new ArrayList<>();
        rows.add(line("Pupil", Column::name, "Total", "Lessons"));
        pupils.forEach(pupil -> rows.add(line(
                pupil.name(),
                drill -> cell(pupil, drill),
                String.valueOf(total(pupil)),
                String.valueOf(pupil.record().lessons().size()))));
        if (pupils.size() > 1) {
            rows.add(line(
                    "Average",
                    drill -> average(pupils.stream()
                            .flatMap(pupil -> pupil.first(drill).stream())
                            .mapToInt(Attempt::score)),
                    average(pupils.stream().mapToInt(this::total)),
                    ""));
        }
        return rows;
    }

    /** What the cells do not say by themselves. */
    public String key() {
        return "Each drill is out of 100, and only the first attempt counts. A figure in brackets is the latest attempt, made after the truth was shown. A dash is a drill that was not answered.";
    }

    /** A line for each pupil, with three columns for each drill. */
    public String csv() {
        Csv csv = new Csv().text("pupil");
        drills.forEach(drill -> csv.text(drill.name(), drill.name() + " attempts", drill.name() + " latest"));
        csv.text("total", "lessons").endRow();
        for (Row pupil : pupils) {
            csv.text(pupil.name());
            for (Column drill : drills) {
                List<Attempt> all = pupil.record().attemptsAt(drill.id());
                csv.numbers(
                        pupil.first(drill).map(first -> (double) first.score()).orElse(Double.NaN),
                        all.size(),
                        all.size() > 1 ? all.get(all.size() - 1).score() : Double.NaN);
            }
            csv.numbers(total(pupil), pupil.record().lessons().size()).endRow();
        }
        return csv.toString();
    }

    private List<String> line(String first, Function<Column, String> cell, String... last) {
        return Stream.of(Stream.of(first), drills.stream().map(cell), Stream.of(last))
                .flatMap(Function.identity())
                .toList();
    }

    private static String cell(Row pupil, Column drill) {
        List<Attempt> all = pupil.record().attemptsAt(drill.id());
        String again = all.size() > 1 ? " (again: " + all.get(all.size() - 1).score() + ")" : "";
        return all.isEmpty() ? "–" : all.get(0).score() + again;
    }

    private int total(Row pupil) {
        return drills.stream()
                .flatMap(drill -> pupil.first(drill).stream())
                .mapToInt(Attempt::score)
                .sum();
    }

    private static String average(IntStream scores) {
        return String.valueOf(Math.round(scores.average().orElseThrow()));
    }
}
