/** Profiles, which map the series of each engine and exporter to signals. */
@NullMarked
package dev.kvetch.config.profile;

import org.jspecify.annotations.NullMarked;
