/** Takes inputs, and gives events and snapshots. It is pure. */
@NullMarked
package dev.kvetch.runtime.pipeline;

import org.jspecify.annotations.NullMarked;
