/** The immutable vocabulary that every other package speaks. */
@NullMarked
package dev.kvetch.model;

import org.jspecify.annotations.NullMarked;
