package dev.kvetch.config.site;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.model.kpi.StoredLabels;
import dev.kvetch.model.text.Text;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;

/**
 * Something to scrape.
 *
 * @param address empty for this machine's own {@code nvidia-smi}, and for a file of targets
 * @param discovery present when it discovers other targets
 * @param foundBy the {@link #page} of the discovery target that found it; empty for one that the user gave
 */
public record Target(
        String name,
        Optional<Address> address,
        Access access,
        Hardware hardware,
        Optional<CanaryPlan> canary,
        Optional<DiscoveryConfig> discovery,
        String foundBy,
        Declared declared,
        StoredLabels stored) {
    public static final String LOCAL_GPUS = "nvidia-smi";

    /** The largest answer or saved scrape that is read, in bytes after decompression. */
    public static final int MAX_BODY = 32 * 1024 * 1024;

    private static final Pattern NAMED = Pattern.compile("([^=:/?@]+)=(.*)", Pattern.DOTALL);

    /**
     * What a site says about the GPUs behind an engine.
     *
     * @param gpus UUIDs, indexes on the engine's host, or {@code host/index}; when empty, they are found by pod or host
     * @param gpuCount for costs, where no exporter reports the GPUs
     */
    public record Hardware(List<String> gpus, String pod, OptionalInt gpuCount, OptionalDouble kvBytes) {
        public static final Hardware UNKNOWN = new Hardware(List.of(), "", OptionalInt.empty(), OptionalDouble.empty());
    }

    public Target(
            String name,
            Optional<Address> address,
            Access access,
            Hardware hardware,
            Optional<CanaryPlan> canary,
            Optional<DiscoveryConfig> discovery,
            String foundBy,
            Declared declared) {
        this(name, address, access, hardware, canary, discovery, foundBy, declared, StoredLabels.NONE);
    }

    public Target(String name, Optional<Address> address, Access access, Hardware hardware) {
        this(name, address, access, hardware, Optional.empty(), Optional.empty(), "", Declared.NOTHING);
    }

    /** Reads a target as people type it: {@code gpu-3:8000}, a URL with or without a path, or {@code name=URL}. */
    public static Target parse(String typed) {
        Matcher named = NAMED.matcher(typed.strip());
        String name = named.matches() ? Text.line(named.group(1), 80) : "";
        String where = named.matches() ? named.group(2).strip() : typed.strip();
        Optional<Target> discovering = DiscoveryConfig.parse(where);
        if (discovering.isPresent()) {
            return name.isEmpty() ? discovering.get() : discovering.get().named(name);
        }
        if (where.equalsIgnoreCase(LOCAL_GPUS)) {
            return new Target(name.isEmpty() ? LOCAL_GPUS : name, Optional.empty(), Access.OPEN, Hardware.UNKNOWN);
        }
        HttpUrl url = url(where);
        Address address = Address.of(url);
        Access access = url.username().isEmpty()
                ? Access.OPEN
                : Access.OPEN.withLogin(url.username(), new Secret.Asked(url.password()));
        return new Target(name.isEmpty() ? address.shortName() : name, Optional.of(address), access, Hardware.UNKNOWN);
    }

    /** Drops a repeated target, which would count twice in the fleet's totals, and refuses one name for two. */
    public static List<Target> distinct(List<Target> targets) {
        Map<String, Target> byName = new LinkedHashMap<>();
        Set<String> pages = new HashSet<>();
        for (Target target : targets) {
            if (pages.add(target.page()) && byName.putIfAbsent(target.name, target) != null) {
                throw new ConfigException(
                        "two targets are called \"" + target.name + "\"; give each its own name, as name=URL");
            }
        }
        return List.copyOf(byName.values());
    }

    public String host() {
        return address.map(known -> known.base().host()).orElse("localhost");
    }

    /** The page that is scraped, however its address was typed. */
    public String page() {
        return discovery.isPresent()
                ? typed()
                : address.map(known -> known.metrics()
                                .orElse(known.resolve("/metrics"))
                                .toString())
                        .orElse(LOCAL_GPUS);
    }

    public Target named(String newName) {
        return new Target(newName, address, access, hardware, canary, discovery, foundBy, declared, stored);
    }

    /** Adds what discovery says of it to what the site has stated. */
    public Target withDiscovered(Declared found) {
        return new Target(name, address, access, hardware, canary, discovery, foundBy, declared.over(found), stored);
    }

    /** For one that is read through a Prometheus. */
    public Target storedUnder(StoredLabels labels) {
        return new Target(name, address, access, hardware, canary, discovery, foundBy, declared, labels);
    }

    public Target withAccess(Access newAccess) {
        return new Target(name, address, newAccess, hardware, canary, discovery, foundBy, declared, stored);
    }

    public Target withCanary(Optional<CanaryPlan> plan) {
        return new Target(
                name,
                address,
                access,
                hardware,
                plan.filter(any -> address.isPresent() && discovery.isEmpty()),
                discovery,
                foundBy,
                declared,
                stored);
    }

    Target discovering(DiscoveryConfig how) {
        return new Target(name, address, access, hardware, Optional.empty(), Optional.of(how), "", declared);
    }

    /** A target that this discovery target has found. Its pod may be empty. */
    public Target found(String itsName, Address itsAddress, Access itsAccess, String pod) {
        return new Target(
                Text.line(itsName, 160),
                Optional.of(itsAddress),
                itsAccess,
                new Hardware(List.of(), pod, hardware.gpuCount(), hardware.kvBytes()),
                Optional.empty(),
                Optional.empty(),
                page(),
                declared);
    }

    public boolean isPrometheus() {
        return discovery
                .filter(how -> how.kind() == DiscoveryConfig.Kind.PROMETHEUS)
                .isPresent();
    }

    /** The key of its history. Discovered replicas come and go, so they share the key of their discovery target. */
    public String origin() {
        return foundBy.isEmpty() ? page() : foundBy;
    }

    /** What is stored in place of its origin, since an address can hold a secret in its query. */
    public String originDigest() {
        return UUID.nameUUIDFromBytes(origin().getBytes(UTF_8)).toString().substring(0, 13);
    }

    /** Its address as {@link #parse} reads it. */
    public String typed() {
        return discovery
                .map(how -> how.typed(address))
                .orElseGet(() -> address.map(Address::url).orElse(LOCAL_GPUS));
    }

    /** For what only a server can do, such as answer a probe. */
    public Address server() {
        return address.orElseThrow(() -> new ConfigException(name + " is not a server"));
    }

    private static HttpUrl url(String where) {
        // A password can hold any character, so all before the last @ is left out.
        String shown =
                Text.line(where.replaceFirst("(?s)^([^/:]*://)?.*@", "$1").replaceFirst("\\?.*", ""), 80);
        boolean hasScheme = where.contains("://");
        if (hasScheme && !where.toLowerCase(Locale.ROOT).matches("(?s)https?://.*")) {
            throw new ConfigException("\"" + shown + "\": only http and https addresses can be watched");
        }
        HttpUrl url = HttpUrl.parse(hasScheme ? where : "http://" + where);
        if (url == null && where.replaceFirst("^[^/:]*://", "").matches("(?s)[^/:@]*:.*[/?#].*@.*")) {
            throw new ConfigException("\"" + shown + "\": write a /, ? or # in its password as %2F, %3F or %23");
        }
        if (url == null || where.chars().anyMatch(Character::isWhitespace)) {
            throw new ConfigException(
                    "\"" + shown
                            + "\" is not an address; write host:port with a port up to 65535, such as gpu-3:8000 or [::1]:8000");
        }
        if (!hasScheme && !where.matches("[^/]*:\\d+([/?].*)?")) {
            throw new ConfigException(
                    "\"" + shown + "\" has no port; write host:port, such as gpu-3:8000, or a whole URL");
        }
        return !hasScheme && url.port() == 443
                ? url.newBuilder().scheme("https").port(443).build()
                : url;
    }
}
