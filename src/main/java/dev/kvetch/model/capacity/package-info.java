/** What has been learnt of a pool's capacity, and the questions and answers about it. */
@NullMarked
package dev.kvetch.model.capacity;

import org.jspecify.annotations.NullMarked;
