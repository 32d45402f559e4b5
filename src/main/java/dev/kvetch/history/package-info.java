@NullMarked
package dev.kvetch.history;

import org.jspecify.annotations.NullMarked;
