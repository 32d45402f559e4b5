/** Turns Prometheus text into samples. It is pure. */
@NullMarked
package dev.kvetch.ingest.exposition;

import org.jspecify.annotations.NullMarked;
