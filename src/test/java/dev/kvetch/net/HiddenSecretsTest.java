package dev.kvetch.net;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import okio.Buffer;
import okio.ForwardingSource;
import okio.Okio;
import okio.Source;
import org.junit.jupiter.api.Test;

class HiddenSecretsTest {

    @Test
    void hidesASecretThatArrivesByteByByte() throws IOException {
        Source trickle = new ForwardingSource(new Buffer().writeUtf8("sec secret-key, secsecret-key secret")) {
            @Override
            public long read(Buffer sink, long most) throws IOException {
                return super.read(sink, 1);
            }
        };

        assertThat(Okio.buffer(new HiddenSecrets(trickle, List.of("secret-key")))
                        .readUtf8())
                .isEqualTo("sec [hidden], sec[hidden] secret");
    }
}
