@NullMarked
package dev.kvetch.ui.capacity;

import org.jspecify.annotations.NullMarked;
