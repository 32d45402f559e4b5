/** Runs a pipeline on its source, with the subscribers that store what it sees. */
@NullMarked
package dev.kvetch.runtime.run;

import org.jspecify.annotations.NullMarked;
