/** Writes a span of history to a file, as a report or as a recording. */
@NullMarked
package dev.kvetch.service.export;

import org.jspecify.annotations.NullMarked;
