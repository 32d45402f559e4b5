/** Sums a span up by model: SLO attainment, error budget, cost, and the effect of each change. */
@NullMarked
package dev.kvetch.capacity.review;

import org.jspecify.annotations.NullMarked;
