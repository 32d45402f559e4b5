package dev.kvetch.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Fixtures;
import dev.kvetch.config.file.Home;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.UUID;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A command run in this process, with what it printed. */
record Run(int status, String out, String err) {
    /** Each gets a folder of its own, so that no run finds another's history. */
    static Run of(String... args) {
        return in(
                new Home(
                        Fixtures.NO_HOME.config(),
                        Path.of("target", "test-data", UUID.randomUUID().toString())),
                args);
    }

    static Run in(Home home, String... args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Main.run(new Shell(new PrintWriter(out), new PrintWriter(err), home, false), args);
        return new Run(status, out.toString(), err.toString());
    }

    /** The last line of a command that succeeded. */
    JsonNode json() {
        assertThat(status).as(err).isZero();
        return lastLine();
    }

    JsonNode lastLine() {
        return out.lines()
                .map(JsonMapper.shared()::readTree)
                .reduce((earlier, later) -> later)
                .orElseThrow();
    }
}
