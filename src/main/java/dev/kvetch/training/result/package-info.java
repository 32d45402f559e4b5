/** What a pupil has done, and the table of a class. */
@NullMarked
package dev.kvetch.training.result;

import org.jspecify.annotations.NullMarked;
