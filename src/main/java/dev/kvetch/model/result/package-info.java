/** What a probe or a sweep found. */
@NullMarked
package dev.kvetch.model.result;

import org.jspecify.annotations.NullMarked;
