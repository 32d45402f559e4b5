/** Fires a streamed request and shows its timings. */
@NullMarked
package dev.kvetch.ui.screen.probe;

import org.jspecify.annotations.NullMarked;
