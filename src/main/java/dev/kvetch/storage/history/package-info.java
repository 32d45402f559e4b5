/** The history database: frames, incidents, events and probes in SQLite. */
@NullMarked
package dev.kvetch.storage.history;

import org.jspecify.annotations.NullMarked;
