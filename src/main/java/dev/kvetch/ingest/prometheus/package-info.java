/** Turns the series that a Prometheus holds back into scrapes, and summarises a large fleet. */
@NullMarked
package dev.kvetch.ingest.prometheus;

import org.jspecify.annotations.NullMarked;
