/** One small class for each cause, and the evaluator that checks its inputs. */
@NullMarked
package dev.kvetch.diagnosis.rule;

import org.jspecify.annotations.NullMarked;
