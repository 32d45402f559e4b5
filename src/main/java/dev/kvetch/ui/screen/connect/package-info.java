/** The welcome screen, and the sheets that connect to targets and save sites. */
@NullMarked
package dev.kvetch.ui.screen.connect;

import org.jspecify.annotations.NullMarked;
