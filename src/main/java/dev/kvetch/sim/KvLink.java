package dev.kvetch.sim;

/** The link over which a decode engine fetches prompts' KV blocks, one transfer after another. */
final class KvLink {
    private static final double SET_UP_SECONDS = 0.002;

    record Transfer(KvLease lease, double bytes, double start, double end) {
        boolean failed() {
            return lease.expires <= end;
        }
    }

    private double freeAt = Double.NEGATIVE_INFINITY;

    /** One that would outlast its lease fails when the lease ends. */
    Transfer fetch(KvLease lease, double bytes, double time, double bytesPerSecond) {
        double end = Math.max(time, freeAt) + SET_UP_SECONDS + bytes / bytesPerSecond;
        if (end >= lease.expires) {
            return new Transfer(lease, bytes, time, Math.max(time, lease.expires));
        }
        freeAt = end;
        lease.fetched = end;
        return new Transfer(lease, bytes, time, end);
    }
}
