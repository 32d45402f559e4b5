package dev.kvetch.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Fixtures;
import java.io.PrintWriter;
import java.io.StringWriter;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A command run in this process, with what it printed. */
record Run(int status, String out, String err) {
    static Run of(String... args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Main.run(new Shell(new PrintWriter(out), new PrintWriter(err), Fixtures.NO_HOME, false), args);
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
