package dev.kvetch.config.profile;

import java.util.Locale;

/** What a label can stand for. A profile names the labels for each role under {@code labels}. */
public enum LabelRole {
    /** The model served, or the GPU's model name. */
    MODEL,
    /** Tells apart replicas that share an address. */
    REPLICA,
    /** Ranks that repeat one series. Series that differ in other labels are parts, and are added up. */
    COPIES,
    /** Tells apart the data-parallel ranks of one replica. */
    RANK,
    /** The model that a router passes requests on for. Clients choose its values, so they do not split the address. */
    SERVES,
    CARD,
    INSTANCE,
    SLICE,
    INDEX,
    HOST,
    POD,
    /** Marks rows about a link, a switch or a CPU, which are no GPUs. */
    NOT_A_GPU;

    public String id() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
