/** The replicas side by side. */
@NullMarked
package dev.kvetch.ui.fleet;

import org.jspecify.annotations.NullMarked;
