/** The window: its frame, its navigation and its start. */
@NullMarked
package dev.kvetch.ui.shell;

import org.jspecify.annotations.NullMarked;
