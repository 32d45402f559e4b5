/** Finds targets through Kubernetes, DNS and file_sd. */
@NullMarked
package dev.kvetch.ingest.discovery;

import org.jspecify.annotations.NullMarked;
