/** Polls HTTP targets and nvidia-smi. */
@NullMarked
package dev.kvetch.ingest.scrape;

import org.jspecify.annotations.NullMarked;
