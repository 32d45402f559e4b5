/** A card for each GPU, and their faults. */
@NullMarked
package dev.kvetch.ui.screen.gpus;

import org.jspecify.annotations.NullMarked;
