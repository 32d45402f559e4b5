/** Lessons, the tour and the glossary. */
@NullMarked
package dev.kvetch.training.lesson;

import org.jspecify.annotations.NullMarked;
