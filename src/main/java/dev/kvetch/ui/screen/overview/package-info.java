/** The first screen: the verdict, its causal chain, gauges and charts. */
@NullMarked
package dev.kvetch.ui.screen.overview;

import org.jspecify.annotations.NullMarked;
