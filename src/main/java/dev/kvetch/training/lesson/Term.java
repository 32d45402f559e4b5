package dev.kvetch.training.lesson;

import dev.kvetch.config.file.Home;
import dev.kvetch.config.file.Yaml;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * A word of the trade, from {@code profiles/glossary.yaml}.
 *
 * @param forms finds it in a text
 */
public record Term(String name, Pattern forms, String meaning) {
    public static final List<Term> ALL = Home.builtIn("profiles/glossary.yaml").yaml().items("terms").stream()
            .map(Term::read)
            .toList();

    private static final Pattern EXPLAINED = Pattern.compile("\\*([^*\\s][^*]*)\\*");

    /**
     * A stretch of a lesson's text.
     *
     * @param explained whether the author has marked it as the place where a word is explained
     */
    public record Piece(String text, Optional<Term> term, boolean explained) {}

    private static Term read(Yaml yaml) {
        String name = yaml.require("name").text();
        return new Term(
                name,
                Pattern.compile("(?i)(?<![\\w-])(?:" + yaml.text("forms", name + "s?") + ")(?![\\w-])"),
                yaml.require("meaning").text().strip());
    }

    /** The whole text in order, without its asterisks. Of two terms that begin together, the longer is taken. */
    public static List<Piece> split(String text) {
        List<Piece> pieces = new ArrayList<>();
        int done = 0;
        for (MatchResult marked : EXPLAINED.matcher(text).results().toList()) {
            findTerms(text.substring(done, marked.start()), false, pieces);
            findTerms(marked.group(1), true, pieces);
            done = marked.end();
        }
        findTerms(text.substring(done), false, pieces);
        return pieces;
    }

    private static void findTerms(String text, boolean explained, List<Piece> pieces) {
        record Found(Term term, MatchResult at) {}
        List<Found> all = ALL.stream()
                .flatMap(term -> term.forms.matcher(text).results().map(at -> new Found(term, at)))
                .sorted(Comparator.comparingInt((Found found) -> found.at.start())
                        .thenComparingInt(found -> -found.at.end()))
                .toList();
        int done = 0;
        for (Found found : all) {
            if (found.at.start() >= done) {
                pieces.add(new Piece(text.substring(done, found.at.start()), Optional.empty(), explained));
                pieces.add(new Piece(found.at.group(), Optional.of(found.term), explained));
                done = found.at.end();
            }
        }
        pieces.add(new Piece(text.substring(done), Optional.empty(), explained));
        pieces.removeIf(piece -> piece.text.isEmpty());
    }
}
