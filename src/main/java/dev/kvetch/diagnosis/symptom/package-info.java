/** Whether users are hurt. It names no cause. */
@NullMarked
package dev.kvetch.diagnosis.symptom;

import org.jspecify.annotations.NullMarked;
