/** The tuned numbers. Each name ends in its unit, and each comment gives its reason. */
@NullMarked
package dev.kvetch.diagnosis.threshold;

import org.jspecify.annotations.NullMarked;
