/** Keeps a replica's recent frames, and learns what is healthy for it. */
@NullMarked
package dev.kvetch.diagnosis.baseline;

import org.jspecify.annotations.NullMarked;
