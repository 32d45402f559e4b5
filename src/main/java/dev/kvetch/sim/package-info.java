/**
 * A seeded serving fleet. Nothing in it scripts a symptom: requests arrive, queue, share steps and a KV pool, and the
 * metrics count what happens. It shares no code with the profiles that read it.
 */
@NullMarked
package dev.kvetch.sim;

import org.jspecify.annotations.NullMarked;
