/** Every KPI as a chart. */
@NullMarked
package dev.kvetch.ui.screen.metrics;

import org.jspecify.annotations.NullMarked;
