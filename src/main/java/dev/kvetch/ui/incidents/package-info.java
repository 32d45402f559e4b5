/** The log of incidents. */
@NullMarked
package dev.kvetch.ui.incidents;

import org.jspecify.annotations.NullMarked;
