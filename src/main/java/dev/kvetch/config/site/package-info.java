/** Sites: targets, secrets, limits and plans for probes. */
@NullMarked
package dev.kvetch.config.site;

import org.jspecify.annotations.NullMarked;
