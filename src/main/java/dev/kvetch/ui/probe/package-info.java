/** Fires a streamed request and shows its timings. */
@NullMarked
package dev.kvetch.ui.probe;

import org.jspecify.annotations.NullMarked;
