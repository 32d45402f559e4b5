/** Keeps open incidents, silences and undelivered pages from one start to the next. */
@NullMarked
package dev.kvetch.storage.state;

import org.jspecify.annotations.NullMarked;
