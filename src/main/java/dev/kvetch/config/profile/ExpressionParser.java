package dev.kvetch.config.profile;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.model.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Reads {@code a{k="v"} * 0.001 + (b - optional(c)) / label(d, key)}. A {@code *} that multiplies has a space before it. */
final class ExpressionParser {
    private static final Pattern NUMBER = Pattern.compile("\\d+(\\.\\d+)?(e-?\\d+)?");
    private static final Pattern NAME = Pattern.compile("[A-Za-z_:*][\\w:*]*");
    private static final Pattern COMPARISON = Pattern.compile("=~|!~|!=|=");
    private static final Pattern QUOTED = Pattern.compile("\"[^\"]*\"");
    private static final int LONGEST = 1000;

    private final String text;
    private int at;

    private ExpressionParser(String text) {
        if (text.length() > LONGEST) {
            throw new ConfigException("an expression may have " + LONGEST + " characters at most");
        }
        this.text = text;
    }

    static Expression expression(String text) {
        ExpressionParser parser = new ExpressionParser(text);
        return parser.finish(parser.sum());
    }

    static Selector selector(String text) {
        ExpressionParser parser = new ExpressionParser(text);
        return parser.finish(parser.selector());
    }

    private Selector selector() {
        String name = token(NAME, "a metric name");
        List<Selector.Condition> conditions = new ArrayList<>();
        if (take("{")) {
            do {
                String label = token(NAME, "a label name");
                String operator = token(COMPARISON, "=, !=, =~ or !~");
                String quoted = token(QUOTED, "a value in double quotes");
                String value = quoted.substring(1, quoted.length() - 1);
                conditions.add(
                        new Selector.Condition(label, operator, value, operator.endsWith("~") ? regex(value) : null));
            } while (take(","));
            expect("}");
        }
        return new Selector(name, List.copyOf(conditions));
    }

    private Expression sum() {
        Expression left = product();
        while (take("+") || take("-")) {
            left = new Expression.Operation(left, text.charAt(at - 1), product());
        }
        return left;
    }

    private Expression product() {
        Expression left = factor();
        while (take("*") || take("/")) {
            left = new Expression.Operation(left, text.charAt(at - 1), factor());
        }
        return left;
    }

    private Expression factor() {
        if (take("(")) {
            Expression inner = sum();
            return closed(take(">") ? new Expression.Operation(inner, '>', sum()) : inner);
        }
        if (take("optional(")) {
            return closed(new Expression.Select(selector(), true));
        }
        if (take("mean(")) {
            return closed(new Expression.Mean(selector()));
        }
        if (take("max(")) {
            Expression first = sum();
            expect(",");
            return closed(new Expression.Operation(first, Expression.Operation.MAX, sum()));
        }
        if (take("names(")) {
            Selector selector = selector();
            List<String> labels = new ArrayList<>();
            expect(",");
            do {
                labels.add(Selector.fold(token(NAME, "a label name")));
            } while (take(","));
            return closed(new Expression.Names(selector, List.copyOf(labels)));
        }
        if (take("label(")) {
            Selector selector = selector();
            expect(",");
            return closed(new Expression.Label(selector, Selector.fold(token(NAME, "a label name"))));
        }
        return at < text.length() && Character.isDigit(text.charAt(at))
                ? new Expression.Constant(Double.parseDouble(token(NUMBER, "a number")))
                : new Expression.Select(selector(), false);
    }

    private Expression closed(Expression inner) {
        expect(")");
        return inner;
    }

    static Pattern regex(String value) {
        try {
            return Pattern.compile(value);
        } catch (PatternSyntaxException wrong) {
            throw new ConfigException(
                    "\"" + value + "\" is not a regular expression: " + wrong.getDescription(), wrong);
        }
    }

    private <T> T finish(T result) {
        skipSpaces();
        if (at < text.length()) {
            throw expected("the end");
        }
        return result;
    }

    private String token(Pattern pattern, String what) {
        skipSpaces();
        Matcher match = pattern.matcher(text).region(at, text.length());
        if (!match.lookingAt()) {
            throw expected(what);
        }
        at = match.end();
        return match.group();
    }

    private boolean take(String symbol) {
        skipSpaces();
        boolean found = text.startsWith(symbol, at);
        at += found ? symbol.length() : 0;
        return found;
    }

    private void expect(String symbol) {
        if (!take(symbol)) {
            throw expected("\"" + symbol + "\"");
        }
    }

    private void skipSpaces() {
        while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
            at++;
        }
    }

    private ConfigException expected(String what) {
        return new ConfigException("expected " + what + " at character " + (at + 1) + " of " + Text.line(text, 120));
    }
}
