/** Drills: their files, the runs that find their truth, and their scores. */
@NullMarked
package dev.kvetch.training.drill;

import org.jspecify.annotations.NullMarked;
