/** Works out from what the targets report which parts a deployment has. It is pure. */
@NullMarked
package dev.kvetch.ingest.deployment;

import org.jspecify.annotations.NullMarked;
