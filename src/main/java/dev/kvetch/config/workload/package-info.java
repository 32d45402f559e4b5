/** The requests of a sweep: generated, as Kvetch has seen them, or from a file of prompts or a trace. */
@NullMarked
package dev.kvetch.config.workload;

import org.jspecify.annotations.NullMarked;
