package dev.kvetch.model.topology;

import java.util.Locale;

/** What a replica does with a request. */
public enum Role {
    /** It prefills and decodes, as most engines do. */
    BOTH,
    PREFILL,
    DECODE,
    /** It passes requests on to engines. Its queue comes before theirs. */
    ROUTER;

    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }
}
