/** The records that a service and its consoles exchange. Both sides pass over the fields that they do not know. */
@NullMarked
package dev.kvetch.service.api;

import org.jspecify.annotations.NullMarked;
