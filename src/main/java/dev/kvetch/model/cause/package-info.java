/** The causes that Kvetch can name, and the evidence for them. */
@NullMarked
package dev.kvetch.model.cause;

import org.jspecify.annotations.NullMarked;
