package dev.kvetch.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Fixtures;
import dev.kvetch.TestServer;
import dev.kvetch.config.file.Home;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DoctorTest {
    @TempDir
    Path folder;

    private Map<String, String> checks(Run run) {
        return run.lastLine()
                .path("checks")
                .valueStream()
                .collect(Collectors.toMap(
                        check -> check.path("check").asString(),
                        check -> check.path("state").asString() + ": "
                                + check.path("detail").asString()));
    }

    @Test
    void itChecksEachTargetOfTheLastSiteWhateverElseIsWrong() throws IOException {
        try (TestServer vllm = new TestServer()
                .on("/metrics", TestServer.metrics(Fixtures.bodies("vllm-03").get(5)))) {
            Files.writeString(
                    folder.resolve("east.yaml"),
                    "version: 1\ntargets: [good=" + vllm.address() + ", dead=" + TestServer.deadAddress() + "]\n");
            Files.writeString(folder.resolve("console.yaml"), "version: 1\nlast-site: east.yaml\n");
            Run run = Run.in(new Home(folder, folder.resolve("east.yaml").resolve("data")), "doctor", "--json");
            assertThat(run.status()).isEqualTo(1);
            assertThat(checks(run)).containsEntry("good", "ok: vLLM, 1 replica.");
            assertThat(checks(run).get("dead")).startsWith("fail: Connection refused");
            assertThat(checks(run).get("Data folder")).startsWith("fail:").contains("KVETCH_HOME");
        }
    }

    @Test
    void aFreshInstallPassesAndABrokenSiteIsNamed() throws IOException {
        assertThat(Run.in(new Home(folder), "doctor").status()).isZero();
        Path site = Files.writeString(folder.resolve("bad.yaml"), "version: 1\ntragets: []\n");
        assertThat(checks(Run.in(new Home(folder), "doctor", "--json", "--site", site.toString()))
                        .get("Site"))
                .startsWith("fail:")
                .contains("bad.yaml:2", "targets");
    }

    @Test
    void anUnexpectedErrorIsLoggedOnceWithoutItsMessageAndTheLogRotates() throws IOException {
        Home home = new Home(folder);
        StringWriter terminal = new StringWriter();
        ErrorLog faults = new ErrorLog(home, new PrintWriter(terminal));
        RuntimeException fault = new IllegalStateException("Bearer s3cret", new IOException("s3cret too"));
        assertThat(faults.report(fault)).contains("IllegalStateException", "kvetch-0.log");
        assertThat(faults.report(fault)).isEmpty();
        assertThat(Files.readString(ErrorLog.newestLog(home)) + terminal)
                .contains("java.io.IOException", "DoctorTest")
                .doesNotContain("s3cret");
        for (int run = 0; run < 400; run++) {
            assertThat(new ErrorLog(home, new PrintWriter(Writer.nullWriter())).report(fault))
                    .isNotEmpty();
        }
        assertThat(folder.resolve("logs").toFile().listFiles()).hasSize(3).allMatch(file -> file.length() < 1_100_000);
        assertThat(checks(Run.in(home, "doctor", "--json")).get("Log")).startsWith("warn:");
    }

    @Test
    void completionKnowsEveryCommandAndItsFlags() {
        assertThat(Run.of("completion").out()).contains("complete -F", "doctor", "--fail-on");
    }
}
