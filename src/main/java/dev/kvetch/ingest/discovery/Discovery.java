package dev.kvetch.ingest.discovery;

import dev.kvetch.config.profile.Platform;
import dev.kvetch.config.site.Target;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.net.Http;
import dev.kvetch.net.ProblemException;
import java.time.Duration;
import java.util.List;
import okhttp3.Dns;

/** Says which targets there are now. It is used by one thread at a time. */
public interface Discovery {
    int MOST_TARGETS = 5000;

    /** Blocks for some seconds at most. */
    List<Target> find() throws ProblemException;

    /** How often it is worth asking. */
    Duration every();

    /** For every kind of discovery but Prometheus, which brings its targets' samples too. */
    static Discovery of(Target target, Http http, Platform platform) {
        return switch (target.discovery().orElseThrow().kind()) {
            case KUBERNETES -> new KubernetesPods(target, http, platform);
            case DNS -> new DnsAddresses(target, Dns.SYSTEM);
            default -> new TargetFile(target, platform);
        };
    }

    static ProblemException problem(String what, String advice) {
        return new ProblemException(new Problem(Problem.Kind.UNREACHABLE, what, advice));
    }
}
