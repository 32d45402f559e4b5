package dev.kvetch.training.drill;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.model.text.Text;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Predicate;

/**
 * Five characters that give everyone the same drill: four for a seed, which also picks the scenario, and a check. They
 * are Crockford's base 32, so that nothing that is read off a wall can be taken for something else.
 */
public record DrillCode(int seed) {
    /** A code means a place in this list, so its order and its length must never change. */
    public static final List<String> SCENARIOS = List.of(
            "load",
            "long-prompts",
            "kv-pressure",
            "restart",
            "cache-miss",
            "prefill-stall",
            "bandwidth",
            "spec-decode",
            "slow-device",
            "host-bound",
            "stall",
            "routing-skew",
            "gateway",
            "errors",
            "unreachable",
            "busy-but-healthy",
            "load-and-slow-device",
            "cache-miss-and-errors",
            "long-prompts-and-host-bound");

    private static final String DIGITS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
    private static final int LENGTH = 4;

    /** @param wanted tests the scenario's name */
    public static DrillCode random(Random random, Predicate<String> wanted) {
        return random.ints(0, 1 << (5 * LENGTH))
                .mapToObj(DrillCode::new)
                .filter(code -> wanted.test(code.scenario()))
                .findFirst()
                .orElseThrow();
    }

    /** @throws ConfigException for one that was mistyped */
    public static DrillCode parse(String typed) {
        String plain = typed.toUpperCase(Locale.ROOT)
                .replaceAll("[\\s\\u00A0-]", "")
                .replace('O', '0')
                .replaceAll("[IL]", "1");
        if (plain.matches("[" + DIGITS + "]{" + (LENGTH + 1) + "}")) {
            DrillCode code = new DrillCode(
                    plain.chars().limit(LENGTH).reduce(0, (number, digit) -> 32 * number + DIGITS.indexOf(digit)));
            if (code.text().equals(plain)) {
                return code;
            }
        }
        throw new ConfigException("\"" + Text.line(typed, 20) + "\" is not a drill's code; check its five characters");
    }

    public String scenario() {
        return SCENARIOS.get(Math.floorMod((seed * 0x9E3779B1) >>> 8, SCENARIOS.size()));
    }

    public String text() {
        StringBuilder text = new StringBuilder();
        int check = 0;
        for (int place = LENGTH - 1; place >= 0; place--) {
            int digit = (seed >> (5 * place)) & 31;
            text.append(DIGITS.charAt(digit));
            check += (2 * place + 3) * digit;
        }
        return text.append(DIGITS.charAt(check % 32)).toString();
    }
}
