/** Turns samples into frames by a profile: resets, increases, ranks and GPUs. It is pure. */
@NullMarked
package dev.kvetch.ingest.frames;

import org.jspecify.annotations.NullMarked;
