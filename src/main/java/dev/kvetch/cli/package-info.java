/** The commands, {@code main}, and the wiring. */
@NullMarked
package dev.kvetch.cli;

import org.jspecify.annotations.NullMarked;
