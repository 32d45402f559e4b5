/** Times streamed requests, from the outside. */
@NullMarked
package dev.kvetch.probe;

import org.jspecify.annotations.NullMarked;
