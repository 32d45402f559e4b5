/** Warns of a rising load before it reaches the knee, and puts numbers of replicas into advice. */
@NullMarked
package dev.kvetch.diagnosis.forecast;

import org.jspecify.annotations.NullMarked;
