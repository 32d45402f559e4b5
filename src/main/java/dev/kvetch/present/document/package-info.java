/** Writes views as terminal text, Markdown, HTML, SVG and CSV. */
@NullMarked
package dev.kvetch.present.document;

import org.jspecify.annotations.NullMarked;
