/**
 * Frames to incidents. Pure: time is an argument, and nothing depends on which engine gave the frames.
 *
 * <p>{@link dev.kvetch.diagnosis.HarmCheck} asks whether users are hurt, each {@link dev.kvetch.diagnosis.Rule} whether
 * its cause explains that, and {@link dev.kvetch.diagnosis.Spell} keeps the verdict steady.
 */
@NullMarked
package dev.kvetch.diagnosis;

import org.jspecify.annotations.NullMarked;
