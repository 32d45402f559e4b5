/** Judges what is not a stream of frames: probes, sweeps, summaries, and figures that merit a remark. */
@NullMarked
package dev.kvetch.diagnosis.triage;

import org.jspecify.annotations.NullMarked;
