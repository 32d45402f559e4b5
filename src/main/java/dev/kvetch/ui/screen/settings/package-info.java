/** The SLO, the window, the price and the look. */
@NullMarked
package dev.kvetch.ui.screen.settings;

import org.jspecify.annotations.NullMarked;
