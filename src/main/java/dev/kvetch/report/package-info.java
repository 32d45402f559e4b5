/** Snapshots, incidents and probes as JSON and as text. */
@NullMarked
package dev.kvetch.report;

import org.jspecify.annotations.NullMarked;
