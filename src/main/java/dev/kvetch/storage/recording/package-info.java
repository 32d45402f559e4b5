/** Recordings in JSON Lines, and saved sweeps. */
@NullMarked
package dev.kvetch.storage.recording;

import org.jspecify.annotations.NullMarked;
