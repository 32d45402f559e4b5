/** Learns the cost of a step from ordinary traffic, and answers what-if with a model of continuous batching. */
@NullMarked
package dev.kvetch.capacity.predict;

import org.jspecify.annotations.NullMarked;
