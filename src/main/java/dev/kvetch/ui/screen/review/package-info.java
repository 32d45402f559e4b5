/** A day, a week or a month: SLO attainment, error budget, cost and changes. */
@NullMarked
package dev.kvetch.ui.screen.review;

import org.jspecify.annotations.NullMarked;
