package dev.kvetch.ingest.frames;

/** Tells a restart from an address that balances over several replicas, whose counters fall again and again. */
final class ResetDetector {
    /** No engine starts, serves and starts again within so few scrapes without failing one. */
    private static final int TOO_SOON = 10;

    private static final int CALM_TO_TRUST = 30;

    private int sinceFall = Integer.MAX_VALUE / 2;
    private boolean balanced;
    private int sinceExcused = CALM_TO_TRUST;

    /** @param sideBySide this process ran at the same time as the one that answered before */
    void scraped(boolean fell, boolean sideBySide) {
        sinceFall++;
        sinceExcused = Math.min(sinceExcused + 1, CALM_TO_TRUST);
        if (fell) {
            balanced |= sideBySide || sinceFall <= TOO_SOON;
            sinceFall = 0;
        }
        balanced &= sinceFall < CALM_TO_TRUST;
    }

    /** Whether a fall may pass for a glitch. Only a rare one may, or an address that balances would never be found out. */
    boolean excuseFall() {
        boolean rare = sinceExcused >= CALM_TO_TRUST && sinceFall >= CALM_TO_TRUST;
        sinceExcused = 0;
        return rare;
    }

    void failed() {
        if (!balanced) {
            sinceFall += TOO_SOON;
        }
    }

    boolean balanced() {
        return balanced;
    }
}
