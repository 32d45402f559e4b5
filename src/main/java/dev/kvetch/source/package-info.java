/** Where scrapes come from: a server, a local program or a recording. */
@NullMarked
package dev.kvetch.source;

import org.jspecify.annotations.NullMarked;
