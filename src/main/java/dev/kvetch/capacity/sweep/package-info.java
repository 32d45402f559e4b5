/** Steps the load up until the server is saturated. */
@NullMarked
package dev.kvetch.capacity.sweep;

import org.jspecify.annotations.NullMarked;
