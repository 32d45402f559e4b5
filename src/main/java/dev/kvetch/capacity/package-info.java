@NullMarked
package dev.kvetch.capacity;

import org.jspecify.annotations.NullMarked;
