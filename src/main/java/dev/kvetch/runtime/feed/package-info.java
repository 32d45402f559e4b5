/** The interface by which every front end follows and steers a pipeline. */
@NullMarked
package dev.kvetch.runtime.feed;

import org.jspecify.annotations.NullMarked;
