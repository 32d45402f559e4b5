/** A simulated fleet as a source of scrapes. */
@NullMarked
package dev.kvetch.training.fleet;

import org.jspecify.annotations.NullMarked;
