/** A simulated fleet wired to the pipeline. */
@NullMarked
package dev.kvetch.training;

import org.jspecify.annotations.NullMarked;
