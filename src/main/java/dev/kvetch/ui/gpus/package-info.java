/** A card for each GPU, and their faults. */
@NullMarked
package dev.kvetch.ui.gpus;

import org.jspecify.annotations.NullMarked;
