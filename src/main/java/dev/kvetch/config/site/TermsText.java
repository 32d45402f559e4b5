package dev.kvetch.config.site;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.config.profile.SloFile;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.result.Measure;
import dev.kvetch.model.result.Setup;
import dev.kvetch.model.result.SweepRun;
import dev.kvetch.model.text.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The terms of a sweep as people type them. */
public final class TermsText {
    private static final String ADJUSTED = "adjusted ";
    private static final int LONGEST = 120;
    private static final int MOST_STATED = 60;
    private static final Pattern LIMIT = Pattern.compile("(?i)(?:(p[\\d.]+)[\\s:=<≤]+)?(.*)");
    private static final Pattern RATE = Pattern.compile("(?i)(.*?)\\s*(?:rps|(?:req\\w*\\s*)?/\\s*(\\w+))?");
    private static final Pattern SECRET = Pattern.compile("(?i).*(api.?key|secret|password|token)");

    private TermsText() {}

    /** A report's name, or a person's. */
    public static String name(String text) {
        return Text.line(text, LONGEST);
    }

    /** Reads "12", "12/s" and "700/min", and gives requests a second. */
    public static double required(String text) {
        Matcher match = RATE.matcher(text.strip());
        try {
            double rate = match.matches()
                    ? Quantities.number(match.group(1))
                            / Quantities.seconds("1" + requireNonNullElse(match.group(2), "s"))
                    : 0;
            if (rate > 0) {
                return rate;
            }
        } catch (ConfigException wrong) {
            throw notARate(text);
        }
        throw notARate(text);
    }

    /** A part of a GPU, such as a MIG slice, may be given. */
    public static double gpus(String text) {
        if (Quantities.number(text) == 0) {
            throw new ConfigException("it must be more than 0");
        }
        return Quantities.number(text);
    }

    /**
     * Replaces the SLO's limits on one latency. Reads "500ms", which keeps the SLO's percentile; "p50 200ms, p99 1s"; and
     * "none".
     */
    public static Slo withLimits(Slo slo, Measure measure, String text) {
        double usual = slo.shown(measure.kpi()).map(Slo.Limit::percentile).orElse(0.95);
        List<Slo.Limit> limits = new ArrayList<>(slo.limits());
        limits.removeIf(limit -> limit.kpi() == measure.kpi());
        for (String part : text.strip().matches("(?i)none|") ? new String[0] : text.split(",(?=\\s*[pP])", -1)) {
            Matcher match = LIMIT.matcher(Text.line(part, LONGEST));
            if (!match.matches() || Quantities.seconds(match.group(2)) == 0) {
                throw new ConfigException("a limit must be more than 0");
            }
            if (match.group(2).matches("[\\d.]+")) {
                throw new ConfigException("give its unit, as in " + match.group(2) + "ms or " + match.group(2) + "s");
            }
            limits.add(SloFile.limit(
                    measure.kpi(),
                    match.group(1) == null ? usual : SloFile.percentile(match.group(1)),
                    Quantities.seconds(match.group(2)),
                    Double.POSITIVE_INFINITY));
        }
        limits.sort(Comparator.comparing(Slo.Limit::kpi));
        Slo changed = new Slo(
                slo.id(), slo.name().startsWith(ADJUSTED) ? slo.name() : ADJUSTED + slo.name(), List.copyOf(limits));
        return limits(changed, measure).equals(limits(slo, measure)) ? slo : changed;
    }

    /** What {@link #withLimits} reads back. */
    public static String limits(Slo slo, Measure measure) {
        return SweepRun.limitsOf(slo).stream()
                .filter(limit -> limit.kpi() == measure.kpi())
                .map(limit -> limit.percentileLabel() + " " + Quantities.format(Unit.SECONDS, limit.first()))
                .collect(joining(", "));
    }

    /** Each is NAME=VALUE. */
    public static Map<String, String> stated(List<String> settings) {
        Map<String, String> stated = new TreeMap<>();
        for (String setting : settings) {
            String[] parts = setting.split("=", 2);
            if (parts.length < 2 || parts[0].isBlank() || parts[1].isBlank()) {
                throw new ConfigException("write each as NAME=VALUE, such as GPU=L40S");
            }
            String name = name(parts[0]);
            if (SECRET.matcher(name).matches()) {
                throw new ConfigException("\"" + name + "\" looks like a secret, which has no place in a report");
            }
            stated.put(
                    Setup.IDENTITY.stream()
                            .filter(name::equalsIgnoreCase)
                            .findFirst()
                            .orElse(name),
                    name(parts[1]));
        }
        if (stated.size() > MOST_STATED) {
            throw new ConfigException("a report holds " + MOST_STATED + " settings at most");
        }
        return Collections.unmodifiableMap(stated);
    }

    private static ConfigException notARate(String text) {
        return new ConfigException(
                "\"" + Text.line(text, 40) + "\" is not a rate of requests above 0, such as 12/s or 700/min");
    }
}
