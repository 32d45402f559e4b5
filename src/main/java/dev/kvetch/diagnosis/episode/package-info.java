/** Ranks the causes of one replica, and keeps its verdict steady. */
@NullMarked
package dev.kvetch.diagnosis.episode;

import org.jspecify.annotations.NullMarked;
