package dev.kvetch.sim;

/** Whoever waits for a request's answer: its user, or a proxy on the way there. */
interface Client {
    /** A token has come. The job does not count it yet. */
    void token(Job job, double time);

    /** The job says why it ended. */
    void ended(Job job, double time);
}
