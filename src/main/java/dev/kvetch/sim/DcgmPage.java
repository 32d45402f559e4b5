package dev.kvetch.sim;

import java.util.List;

/** What dcgm-exporter would serve for the fleet's cards, eight to a host. */
final class DcgmPage {
    private DcgmPage() {}

    static String of(SimulatedHardware hardware, List<Replica> replicas) {
        StringBuilder text = new StringBuilder();
        int cardsEach = hardware.cards() * replicas.get(0).ranks.size();
        for (int field = 0; field < SimulatedGpu.FIELDS.size(); field++) {
            String name = "DCGM_FI_" + SimulatedGpu.FIELDS.get(field);
            text.append("# TYPE ").append(name).append(name.contains("TOTAL") ? " counter\n" : " gauge\n");
            for (int card = 0; card < replicas.size() * cardsEach; card++) {
                Replica replica = replicas.get(card / cardsEach);
                SimulatedGpu gpu = replica.ranks.get(card % cardsEach / hardware.cards()).gpu;
                if (!gpu.values().isEmpty()) {
                    text.append(name + "{gpu=\"" + card % 8 + "\",UUID=\"GPU-51300000-0000-0000-0000-"
                            + (100_000_000_000L + card) + "\",modelName=\"" + hardware.card().modelName
                            + "\",Hostname=\"sim-" + card / 8 + "\",pod=\"" + replica.name + "\"} ");
                    text.append(gpu.values().get(field)).append('\n');
                }
            }
        }
        return text.toString();
    }
}
