/** The running pipeline: it schedules scrapes, takes commands and publishes snapshots. */
@NullMarked
package dev.kvetch.monitor;

import org.jspecify.annotations.NullMarked;
