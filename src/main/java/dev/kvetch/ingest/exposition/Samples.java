package dev.kvetch.ingest.exposition;

import java.util.List;

/**
 * The values in one scrape. While a target keeps writing the same series, {@link #series()} stays the same object, so
 * that whatever was worked out from it can be kept.
 */
public final class Samples {
    private final List<Series> series;
    private final double[] values;
    private final int malformed;
    private final int wellFormed;

    Samples(List<Series> series, double[] values, int malformed, int wellFormed) {
        this.series = series;
        this.values = values;
        this.malformed = malformed;
        this.wellFormed = wellFormed;
    }

    public List<Series> series() {
        return series;
    }

    /** In the order of the series. It is not a copy. */
    public double[] values() {
        return values;
    }

    /** Lines that were skipped because they could not be read. */
    public int malformed() {
        return malformed;
    }

    /** Sample lines that could be read, wanted or not. */
    public int wellFormed() {
        return wellFormed;
    }
}
