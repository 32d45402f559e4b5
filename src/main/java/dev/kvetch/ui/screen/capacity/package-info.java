@NullMarked
package dev.kvetch.ui.screen.capacity;

import org.jspecify.annotations.NullMarked;
