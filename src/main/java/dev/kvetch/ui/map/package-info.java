/** The deployment as the Fleet screen and the wall draw it. */
@NullMarked
package dev.kvetch.ui.map;

import org.jspecify.annotations.NullMarked;
