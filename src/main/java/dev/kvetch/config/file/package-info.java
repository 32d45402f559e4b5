/** The user's folders, the YAML loader, quantities and spelling hints. */
@NullMarked
package dev.kvetch.config.file;

import org.jspecify.annotations.NullMarked;
