/** Frames together with the replica or GPU that they describe, and events. */
@NullMarked
package dev.kvetch.model.observation;

import org.jspecify.annotations.NullMarked;
