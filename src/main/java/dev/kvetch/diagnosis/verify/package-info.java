/** Takes the figures of a chain from the frames, and keeps an explanation from contradicting them. */
@NullMarked
package dev.kvetch.diagnosis.verify;

import org.jspecify.annotations.NullMarked;
