package dev.kvetch.net;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.site.Access;
import dev.kvetch.model.text.Text;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;
import okio.Buffer;

/** Certificates and keys from PEM files. */
final class Pem {
    private static final Pattern BLOCK = Pattern.compile("-----BEGIN ([A-Z ]+)-----([^-]*)-----END \\1-----");
    private static final int LARGEST = 4 * 1024 * 1024;
    private static final int SEQUENCE = 0x30;
    private static final int OCTET_STRING = 0x04;

    private Pem() {}

    static HandshakeCertificates certificates(Access access) {
        HandshakeCertificates.Builder builder = new HandshakeCertificates.Builder().addPlatformTrustedCertificates();
        access.authority().ifPresent(file -> chain(file).forEach(builder::addTrustedCertificate));
        access.certificate().ifPresent(client -> {
            List<X509Certificate> chain = chain(client.certificate());
            PublicKey owner = chain.get(0).getPublicKey();
            builder.heldCertificate(
                    new HeldCertificate(new KeyPair(owner, key(client.key(), owner)), chain.get(0)),
                    chain.subList(1, chain.size()).toArray(X509Certificate[]::new));
        });
        return builder.build();
    }

    static List<X509Certificate> chain(Path file) {
        List<X509Certificate> chain = new ArrayList<>();
        try {
            for (Matcher block = BLOCK.matcher(read(file)); block.find(); ) {
                if (block.group(1).equals("CERTIFICATE")) {
                    chain.add((X509Certificate) CertificateFactory.getInstance("X.509")
                            .generateCertificate(new ByteArrayInputStream(decode(block))));
                }
            }
        } catch (CertificateException | IllegalArgumentException damaged) {
            throw new ConfigException(file + " holds a damaged certificate", damaged);
        }
        if (chain.isEmpty()) {
            throw new ConfigException(file + " holds no PEM certificate (-----BEGIN CERTIFICATE-----)");
        }
        return chain;
    }

    private static PrivateKey key(Path file, PublicKey owner) {
        String text = read(file);
        if (text.contains("ENCRYPTED")) {
            throw new ConfigException(file + " is encrypted; write a plain copy with: openssl pkey -in KEY -out PLAIN");
        }
        try {
            for (Matcher block = BLOCK.matcher(text); block.find(); ) {
                if (block.group(1).endsWith("PRIVATE KEY")) {
                    byte[] encoded = block.group(1).equals("PRIVATE KEY") ? decode(block) : pkcs8(decode(block), owner);
                    PrivateKey key = KeyFactory.getInstance(owner.getAlgorithm())
                            .generatePrivate(new PKCS8EncodedKeySpec(encoded));
                    if (!belongTogether(key, owner)) {
                        throw new ConfigException(file + " is not the key of the certificate");
                    }
                    return key;
                }
            }
        } catch (GeneralSecurityException | IllegalArgumentException unfit) {
            throw new ConfigException(
                    file + " is damaged, or is not the " + owner.getAlgorithm() + " key that the certificate needs",
                    unfit);
        }
        throw new ConfigException(file + " holds no PEM private key (-----BEGIN PRIVATE KEY-----)");
    }

    private static boolean belongTogether(PrivateKey key, PublicKey owner) throws GeneralSecurityException {
        Signature signature = Signature.getInstance(Map.of("RSA", "SHA256withRSA", "EC", "SHA256withECDSA")
                .getOrDefault(owner.getAlgorithm(), owner.getAlgorithm()));
        signature.initSign(key);
        byte[] signed = signature.sign();
        signature.initVerify(owner);
        return signature.verify(signed);
    }

    /**
     * Java reads only PKCS #8, while cfssl and kubeadm write "RSA PRIVATE KEY" and "EC PRIVATE KEY". The wrapper that
     * they lack is a version and the algorithm's name, and the certificate's public key begins with that name.
     */
    private static byte[] pkcs8(byte[] bareKey, PublicKey owner) {
        byte[] info = owner.getEncoded();
        int algorithm = 2 + (info[1] < 0 ? info[1] & 0x7F : 0);
        Buffer content = new Buffer()
                .write(new byte[] {0x02, 0x01, 0x00})
                .write(info, algorithm, 2 + info[algorithm + 1])
                .write(der(OCTET_STRING, bareKey));
        return der(SEQUENCE, content.readByteArray());
    }

    private static byte[] der(int tag, byte[] content) {
        Buffer element = new Buffer().writeByte(tag);
        if (content.length >= 256) {
            element.writeByte(0x82).writeByte(content.length >> 8);
        } else if (content.length >= 128) {
            element.writeByte(0x81);
        }
        return element.writeByte(content.length).write(content).readByteArray();
    }

    private static byte[] decode(Matcher block) {
        return Base64.getMimeDecoder().decode(block.group(2));
    }

    private static String read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return Text.decode(in.readNBytes(LARGEST));
        } catch (IOException unreadable) {
            throw new ConfigException("cannot read " + file + ": " + ConfigException.reason(unreadable), unreadable);
        }
    }
}
