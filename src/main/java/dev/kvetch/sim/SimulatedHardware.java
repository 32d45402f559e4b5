package dev.kvetch.sim;

/** What one replica runs on: a model, spread over as many cards as it needs. It sets the KV pool and the step time. */
public record SimulatedHardware(GpuModel card, ModelSize model) {
    static final double ACTIVATION_BYTES = 1.5 * GpuModel.GIB;

    private static final double SMALLEST_POOL_BYTES = 2 * GpuModel.GIB;

    /** Each doubling of the cards loses this share of their speed to the traffic between them. */
    private static final double LOSS_PER_DOUBLING = 0.1;

    public int cards() {
        int cards = 1;
        while (room(cards, Knob.MEMORY_SHARE.usual()) < cards * SMALLEST_POOL_BYTES) {
            cards *= 2;
        }
        return cards;
    }

    /** The bytes that the weights leave for KV, when the engine may take this share of the memory. */
    double poolBytes(double memoryShare) {
        return Math.max(0, room(cards(), memoryShare));
    }

    double computeSeconds(double tokens, double pairs) {
        return model.flops(tokens, pairs) / (card.flops * speedUp());
    }

    /** A step reads the weights once, and every request's whole context. */
    double memorySeconds(double contextBytes) {
        return (model.weightBytes() + contextBytes) / (card.bandwidth * speedUp());
    }

    private double speedUp() {
        return cards() * Math.pow(1 - LOSS_PER_DOUBLING, Integer.numberOfTrailingZeros(cards()));
    }

    private double room(int cards, double memoryShare) {
        return cards * (card.memoryBytes * memoryShare - ACTIVATION_BYTES) - model.weightBytes();
    }
}
