/** Incidents, and the alerts that they raise. */
@NullMarked
package dev.kvetch.model.incident;

import org.jspecify.annotations.NullMarked;
