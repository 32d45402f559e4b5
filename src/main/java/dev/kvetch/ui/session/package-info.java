/** The state that all screens share, and the commands that change it. It touches no control. */
@NullMarked
package dev.kvetch.ui.session;

import org.jspecify.annotations.NullMarked;
