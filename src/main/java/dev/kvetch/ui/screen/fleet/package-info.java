/** The replicas side by side. */
@NullMarked
package dev.kvetch.ui.screen.fleet;

import org.jspecify.annotations.NullMarked;
