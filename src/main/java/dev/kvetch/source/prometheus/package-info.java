@NullMarked
package dev.kvetch.source.prometheus;

import org.jspecify.annotations.NullMarked;
