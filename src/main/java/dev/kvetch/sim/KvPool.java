package dev.kvetch.sim;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/** The KV cache: a fixed number of tokens, where common prefixes stay until their room is needed. */
final class KvPool {
    private static final class Prefix {
        final int tokens;
        int users;

        Prefix(int tokens) {
            this.tokens = tokens;
        }
    }

    private int capacity;

    /** The least recently used first. */
    private final Map<Integer, Prefix> prefixes = new LinkedHashMap<>(16, 0.75f, true);

    private long held;
    private long idle;

    /** If it shrinks, requests give way at their next step. */
    void resize(int tokens) {
        capacity = tokens;
    }

    long held() {
        return held;
    }

    long idle() {
        return idle;
    }

    int capacity() {
        return capacity;
    }

    /** Prefixes that nobody uses count as free, as in vLLM. */
    double usage() {
        return (double) held / capacity;
    }

    /** Gives the job its prefix, if that is cached, and returns the tokens found. */
    int attach(Job job) {
        Prefix cached = prefixes.get(job.prefix);
        if (cached != null) {
            if (cached.users++ == 0) {
                idle -= cached.tokens;
                held += cached.tokens;
            }
            job.shared = cached.tokens;
            job.computed = cached.tokens;
        }
        return job.shared;
    }

    boolean reserve(int tokens) {
        if (held + tokens > capacity) {
            return false;
        }
        held += tokens;
        for (Iterator<Prefix> oldest = prefixes.values().iterator(); held + idle > capacity && oldest.hasNext(); ) {
            Prefix prefix = oldest.next();
            if (prefix.users == 0) {
                idle -= prefix.tokens;
                oldest.remove();
            }
        }
        return true;
    }

    void giveBack(int tokens) {
        held -= tokens;
    }

    /** Lets later requests share a prefix that this job has just computed. */
    void publish(Job job) {
        if (job.prefix == Job.NO_PREFIX || job.shared > 0 || job.prefixTokens == 0 || job.computed < job.prefixTokens) {
            return;
        }
        if (!prefixes.containsKey(job.prefix)) {
            Prefix prefix = new Prefix(job.prefixTokens);
            prefix.users = 1;
            prefixes.put(job.prefix, prefix);
            job.shared = job.prefixTokens;
        }
    }

    /** Lets go of a job, but loses count of the blocks that were its own, so they are never free again. */
    void leak(Job job) {
        int own = job.computed - job.shared;
        release(job);
        held += own;
    }

    void release(Job job) {
        held -= job.computed + job.scheduled - job.shared;
        Prefix prefix = job.shared > 0 ? prefixes.get(job.prefix) : null;
        if (prefix != null && --prefix.users == 0) {
            held -= prefix.tokens;
            idle += prefix.tokens;
        }
        job.computed = 0;
        job.scheduled = 0;
        job.shared = 0;
    }
}
