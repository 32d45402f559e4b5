/** The layouts that the terminal, reports and screens share. */
@NullMarked
package dev.kvetch.present.view;

import org.jspecify.annotations.NullMarked;
