/** The parts of a deployment, and what belongs to what. */
@NullMarked
package dev.kvetch.model.topology;

import org.jspecify.annotations.NullMarked;
