package dev.kvetch.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How long to watch in a terminal, and what to print. */
final class OutputOptions {
    @Option(names = "--for", paramLabel = "TIME", description = "Stop after this long (default: until interrupted).")
    @Nullable
    String duration;

    @Option(names = "--every", paramLabel = "TIME", description = "Print this often (default: each interval).")
    @Nullable
    String every;

    @Option(names = "--json", description = "Print a line of JSON each time.")
    boolean json;
}
