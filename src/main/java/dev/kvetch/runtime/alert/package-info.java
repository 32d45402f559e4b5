/** Decides which incidents interrupt the operator. It is pure. */
@NullMarked
package dev.kvetch.runtime.alert;

import org.jspecify.annotations.NullMarked;
