/** Turns frames into the readings, trends and totals of a scope, live or past. It is pure. */
@NullMarked
package dev.kvetch.runtime.series;

import org.jspecify.annotations.NullMarked;
