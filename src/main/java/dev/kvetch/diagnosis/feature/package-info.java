/** Named measurements that rules share, such as a rise in arrivals or an idle GPU. */
@NullMarked
package dev.kvetch.diagnosis.feature;

import org.jspecify.annotations.NullMarked;
