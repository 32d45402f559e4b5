package dev.kvetch.config.profile;

import java.util.List;

/** An engine's own advice for a cause. It holds only where one of {@code onlyIf} is there, if that names any series. */
public record Remedy(String text, List<Selector> onlyIf) {}
