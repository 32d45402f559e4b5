/** The JavaFX console. Everything here runs on the JavaFX thread, unless a comment says otherwise. */
@NullMarked
package dev.kvetch.ui;

import org.jspecify.annotations.NullMarked;
