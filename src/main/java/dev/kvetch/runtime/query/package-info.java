/** Answers questions about the past from history. */
@NullMarked
package dev.kvetch.runtime.query;

import org.jspecify.annotations.NullMarked;
