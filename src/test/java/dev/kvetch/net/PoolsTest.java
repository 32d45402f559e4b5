package dev.kvetch.net;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.TestServer;
import java.io.IOException;
import java.net.Proxy;
import okhttp3.ConnectionPool;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.junit.jupiter.api.Test;

class PoolsTest {
    @Test
    void aPoolIsMadeWithThePublicApiWhenTheInternalsHaveChanged() throws IOException {
        ConnectionPool pool = Pools.newPool(() -> {
            throw new NoSuchMethodError("getLogger$okhttp");
        });
        OkHttpClient client = new OkHttpClient.Builder()
                .connectionPool(pool)
                .proxy(Proxy.NO_PROXY)
                .build();
        try (TestServer server = new TestServer().on("/", TestServer.metrics("up 1"));
                Response response = client.newCall(new Request.Builder()
                                .url("http://" + server.address())
                                .build())
                        .execute()) {
            assertThat(response.body().string()).isEqualTo("up 1");
            assertThat(pool.connectionCount()).isOne();
        }
    }
}
