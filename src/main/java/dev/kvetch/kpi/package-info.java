/** Successive scrapes to frames, and frames to readings: resets, rates, bucket increases, windows and fleet merges. */
@NullMarked
package dev.kvetch.kpi;

import org.jspecify.annotations.NullMarked;
