/** Every KPI as a chart. */
@NullMarked
package dev.kvetch.ui.metrics;

import org.jspecify.annotations.NullMarked;
