package dev.kvetch.ingest.prometheus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kvetch.TestServer;
import dev.kvetch.config.profile.LabelMatcher;
import dev.kvetch.config.site.Access;
import dev.kvetch.config.site.Address;
import dev.kvetch.config.site.Secret;
import dev.kvetch.config.site.Target;
import dev.kvetch.model.metric.Span;
import dev.kvetch.net.Http;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ScrapeBuilderTest {
    private static QueryApi.Series series(String labels, double value) {
        return new QueryApi.Series(
                LabelMatcher.parse("job=j,instance=i," + labels).stream()
                        .collect(Collectors.toMap(LabelMatcher::label, LabelMatcher::value)),
                new long[] {1000, 2000},
                new double[] {value, value});
    }

    private static List<String> pages(QueryApi.Series... answer) {
        return ScrapeBuilder.of(List.of(answer)).stream()
                .map(target -> target.variant() + " "
                        + target.pages(1000).get(0).text().orElse("down"))
                .toList();
    }

    @Test
    void theTargetsLabelsGoAndExportedOnesGetTheirNamesBack() {
        assertThat(pages(
                        series("__name__=up,pod=exporter", 1),
                        series("__name__=DCGM_FI_DEV_GPU_UTIL,pod=exporter,exported_pod='a\"b'", 93)))
                .containsExactly(" DCGM_FI_DEV_GPU_UTIL{pod=\"a\\\"b\"} 93\n");
        assertThat(pages(series("__name__=up,pod=exporter", 1), series("__name__=x,pod=honoured", 0.5)))
                .containsExactly(" x{pod=\"honoured\"} 0.5\n");
        assertThat(pages(series("__name__=up", 0))).containsExactly(" down");
    }

    @Test
    void ofARedundantPairTheOneThatReachesTheTargetIsRead() {
        assertThat(pages(
                        series("__name__=up,replica=a", 0),
                        series("__name__=up,replica=b", 1),
                        series("__name__=x,replica=b", 2)))
                .containsExactly(" x{} 2\n");
    }

    @Test
    void aRedundantPairCountsOnceAndTwoClustersTwice() {
        assertThat(pages(
                        series("__name__=up,prometheus_replica=a", 1),
                        series("__name__=up,prometheus_replica=b", 1),
                        series("__name__=x,prometheus_replica=a", 1),
                        series("__name__=x,prometheus_replica=b", 2)))
                .containsExactly(" x{} 1\n");
        assertThat(pages(
                        series("__name__=up,cluster=a", 1),
                        series("__name__=up,cluster=b", 1),
                        series("__name__=x,cluster=a", 1),
                        series("__name__=x,cluster=b", 2)))
                .containsExactly("a x{} 1\n", "b x{} 2\n");
    }

    @Test
    void valuesStayTextInQueries() {
        assertThat(LabelMatcher.selector(Stream.of(LabelMatcher.anyOf("pod", List.of("a.b|c", "\"} or up{\\")))))
                .isEqualTo("{pod=~\"a\\\\.b\\\\|c|\\\"\\\\} or up\\\\{\\\\\\\\\"}");
        assertThatThrownBy(() -> LabelMatcher.parse("job=\"a\"} or up{x=\"b\""))
                .hasMessageContaining("is not a selector");
    }

    @Test
    void aTenantABasePathAndAPartialAnswerAreHandled() throws IOException {
        try (Http http = new Http();
                TestServer mimir = new TestServer()) {
            mimir.on(
                    "/prometheus/api/v1/label/__name__/values",
                    exchange -> ("t1".equals(exchange.getRequestHeaders().getFirst("X-Scope-OrgID"))
                                    ? TestServer.answer(
                                            200,
                                            "application/json",
                                            "{\"status\":\"success\",\"data\":[\"a\",\"b\"],\"warnings\":[\"a store is down\"]}")
                                    : TestServer.answer(401, "text/plain", "no org id"))
                            .handle(exchange));
            Address address = Target.parse(mimir.address()).server();
            assertThatThrownBy(() -> new QueryApi(http.endpoint(address, Access.OPEN)).metricNames(new Span(0, 1)))
                    .hasMessageContaining("--header X-Scope-OrgID");
            QueryApi api = new QueryApi(http.endpoint(
                    address,
                    new Access(
                            "",
                            Optional.empty(),
                            Map.of("X-Scope-OrgID", new Secret.Open("t1")),
                            Optional.empty(),
                            Optional.empty(),
                            Optional.empty())));
            assertThat(api.metricNames(new Span(0, 1))).containsExactly("a", "b");
            assertThat(api.takeWarnings()).singleElement().asString().contains("incomplete", "a store is down");
        }
    }
}
