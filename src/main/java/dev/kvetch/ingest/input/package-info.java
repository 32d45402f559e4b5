/** What enters the pipeline, live or recorded. */
@NullMarked
package dev.kvetch.ingest.input;

import org.jspecify.annotations.NullMarked;
