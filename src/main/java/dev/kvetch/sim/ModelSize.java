package dev.kvetch.sim;

/** The shape of a dense model in 16 bits, with eight KV heads of 128 values. */
public enum ModelSize {
    B3(3, 28, 3072),
    B8(8, 32, 4096),
    B32(32, 64, 5120),
    B70(70, 80, 8192);

    private static final int KV_VALUES_PER_LAYER = 2 * 8 * 128;

    private final int billions;
    private final int layers;
    private final int width;

    ModelSize(int billions, int layers, int width) {
        this.billions = billions;
        this.layers = layers;
        this.width = width;
    }

    public String label() {
        return billions + "B";
    }

    /** The name that its server answers to. */
    String served() {
        return "llama-" + billions + "b";
    }

    double weightBytes() {
        return 2e9 * billions;
    }

    double kvBytesPerToken(double bits) {
        return layers * KV_VALUES_PER_LAYER * bits / 8;
    }

    /** @param pairs new tokens times the tokens that each attends to */
    double flops(double tokens, double pairs) {
        return tokens * 2e9 * billions + pairs * 4 * layers * width;
    }
}
