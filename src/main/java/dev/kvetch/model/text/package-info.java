/** Text from users and servers, made safe to show. */
@NullMarked
package dev.kvetch.model.text;

import org.jspecify.annotations.NullMarked;
