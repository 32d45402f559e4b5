/** How each replica, GPU and target stands at one moment, and the review of a span. */
@NullMarked
package dev.kvetch.model.status;

import org.jspecify.annotations.NullMarked;
