/** The log of incidents. */
@NullMarked
package dev.kvetch.ui.screen.incidents;

import org.jspecify.annotations.NullMarked;
