/** The one OkHttp set-up: TLS, credentials, redirects and limits. */
@NullMarked
package dev.kvetch.net;

import org.jspecify.annotations.NullMarked;
