/** The public JSON. */
@NullMarked
package dev.kvetch.present.json;

import org.jspecify.annotations.NullMarked;
