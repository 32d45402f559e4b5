/** Serves a running pipeline over HTTP, to consoles, scripts and Prometheus. */
@NullMarked
package dev.kvetch.service.server;

import org.jspecify.annotations.NullMarked;
