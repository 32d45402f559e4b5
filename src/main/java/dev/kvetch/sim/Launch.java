package dev.kvetch.sim;

/**
 * What a server was started with, as far as its metrics show it.
 *
 * @param started in epoch seconds
 */
record Launch(String model, double started, boolean speculates, Layout layout) {}
