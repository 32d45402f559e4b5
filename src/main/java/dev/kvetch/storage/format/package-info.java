/**
 * The records that history, recordings and saved sweeps are written as. Those that end in V1 are frozen: a change to a
 * format is a new record, which the old one is upgraded to as it is read.
 */
@NullMarked
package dev.kvetch.storage.format;

import org.jspecify.annotations.NullMarked;
