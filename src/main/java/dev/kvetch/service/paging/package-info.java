/** Delivers alerts to other services. */
@NullMarked
package dev.kvetch.service.paging;

import org.jspecify.annotations.NullMarked;
