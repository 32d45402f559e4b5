/** The one place where facts, problems and causes become sentences. */
@NullMarked
package dev.kvetch.present.wording;

import org.jspecify.annotations.NullMarked;
