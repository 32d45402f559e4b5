/** Frames to incidents. Pure: time is an argument, and nothing depends on which engine gave the frames. {@link dev.kvetch.diagnosis.Diagnoser} is the way in. The sub-packages each import only those before them: threshold, baseline, feature, symptom, rule, episode, correlate. */
@NullMarked
package dev.kvetch.diagnosis;

import org.jspecify.annotations.NullMarked;
