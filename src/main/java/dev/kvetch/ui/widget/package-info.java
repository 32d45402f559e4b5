/** Gauges, charts and the small parts that several screens use. */
@NullMarked
package dev.kvetch.ui.widget;

import org.jspecify.annotations.NullMarked;
