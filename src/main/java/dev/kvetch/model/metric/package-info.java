/** Signals, frames, histograms and readings: what is measured, and how exactly. */
@NullMarked
package dev.kvetch.model.metric;

import org.jspecify.annotations.NullMarked;
