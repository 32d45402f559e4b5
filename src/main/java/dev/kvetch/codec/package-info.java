@NullMarked
package dev.kvetch.codec;

import org.jspecify.annotations.NullMarked;
