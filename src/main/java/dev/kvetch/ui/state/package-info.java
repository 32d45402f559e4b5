/** The state that all screens share, and the commands that change it. It touches no control. */
@NullMarked
package dev.kvetch.ui.state;

import org.jspecify.annotations.NullMarked;
