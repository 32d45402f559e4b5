package dev.kvetch.ingest.exposition;

import java.util.Locale;

public final class TooManySeriesException extends Exception {
    private static final long serialVersionUID = 1;

    TooManySeriesException() {
        super(String.format(Locale.ROOT, "it has more than %,d series", ExpositionParser.MAX_SERIES));
    }
}
