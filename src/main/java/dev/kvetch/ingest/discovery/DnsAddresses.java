package dev.kvetch.ingest.discovery;

import dev.kvetch.config.site.Address;
import dev.kvetch.config.site.Target;
import dev.kvetch.net.ProblemException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import okhttp3.Dns;

/** Every address of one name, such as a headless service's, as a target of its own. */
final class DnsAddresses implements Discovery {
    private final Target source;
    private final Dns dns;

    DnsAddresses(Target source, Dns dns) {
        this.source = source;
        this.dns = dns;
    }

    @Override
    public List<Target> find() throws ProblemException {
        Address name = source.server();
        try {
            List<InetAddress> all = dns.lookup(name.base().host());
            // A host with an address of each family is one host.
            boolean anyV4 = all.stream().anyMatch(Inet4Address.class::isInstance);
            return all.stream()
                    .filter(one -> !anyV4 || one instanceof Inet4Address)
                    .map(one -> one.getHostAddress().replaceFirst("%.*", ""))
                    .distinct()
                    .sorted()
                    .map(host -> name.at(host))
                    .map(address -> source.found(address.shortName(), address, source.access(), ""))
                    .toList();
        } catch (UnknownHostException unknown) {
            throw Discovery.problem(
                    "the name " + name.base().host() + " is not known",
                    "Kvetch looks the name up on this machine, even when a proxy is set.");
        }
    }

    @Override
    public Duration every() {
        return Duration.ofSeconds(5);
    }
}
