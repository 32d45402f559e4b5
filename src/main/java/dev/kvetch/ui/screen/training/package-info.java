/** The Training screen: the simulator's controls, lessons, blind drills and the glossary. */
@NullMarked
package dev.kvetch.ui.screen.training;

import org.jspecify.annotations.NullMarked;
