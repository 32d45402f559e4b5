/** Loads and checks what people write: engine and GPU profiles, SLOs, targets and sites. */
@NullMarked
package dev.kvetch.profile;

import org.jspecify.annotations.NullMarked;
