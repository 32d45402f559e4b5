/** Colours and fonts. */
@NullMarked
package dev.kvetch.ui.theme;

import org.jspecify.annotations.NullMarked;
