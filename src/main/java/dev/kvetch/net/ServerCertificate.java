package dev.kvetch.net;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.site.Access;
import java.security.cert.CertificateParsingException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;

/**
 * What a server of Kvetch's own needs for TLS.
 *
 * @param names the host names that the certificate is for
 */
public record ServerCertificate(SSLContext context, List<String> names) {
    private static final int DNS_NAME = 2;

    /** @throws ConfigException when a file cannot be used */
    public static ServerCertificate read(Access.ClientCertificate files) {
        Access own = new Access("", Optional.empty(), Map.of(), Optional.empty(), Optional.of(files), Optional.empty());
        try {
            Collection<List<?>> alternatives =
                    Pem.chain(files.certificate()).get(0).getSubjectAlternativeNames();
            return new ServerCertificate(
                    Pem.certificates(own).sslContext(),
                    Stream.ofNullable(alternatives)
                            .flatMap(Collection::stream)
                            .filter(name -> name.get(0).equals(DNS_NAME))
                            .map(name -> String.valueOf(name.get(1)))
                            .toList());
        } catch (CertificateParsingException damaged) {
            throw new ConfigException(files.certificate() + " holds a damaged certificate", damaged);
        }
    }
}
