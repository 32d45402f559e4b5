/** Prometheus and OpenMetrics text to samples. No I/O. */
@NullMarked
package dev.kvetch.exposition;

import org.jspecify.annotations.NullMarked;
