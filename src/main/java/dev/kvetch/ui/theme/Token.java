package dev.kvetch.ui.theme;

import java.util.List;
import java.util.Locale;

/** The colours that a theme sets. Each is {@code -kv-} and its name in a theme's file. */
public enum Token {
    BACKGROUND,
    CARD,
    RAISED,
    BORDER,
    TEXT,
    MUTED,
    ACCENT,
    ACCENT_FILL,
    ON_ACCENT,
    SELECTED,
    WARNING,
    WARNING_TINT,
    CRITICAL,
    CRITICAL_TINT,
    GAUGE,
    SERIES_1,
    SERIES_2,
    SERIES_3,
    SERIES_4;

    public static final List<Token> SERIES = List.of(SERIES_1, SERIES_2, SERIES_3, SERIES_4);

    String cssName() {
        return "-kv-" + name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
