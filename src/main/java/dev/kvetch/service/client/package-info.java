/** A feed, a history and jobs that a service provides. */
@NullMarked
package dev.kvetch.service.client;

import org.jspecify.annotations.NullMarked;
