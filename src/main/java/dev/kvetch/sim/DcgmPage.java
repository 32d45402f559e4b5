package dev.kvetch.sim;

import java.util.List;

/** What dcgm-exporter would serve for the fleet's cards, eight to a host. */
final class DcgmPage {
    private DcgmPage() {}

    static String of(SimulatedHardware hardware, List<Replica> replicas) {
        StringBuilder text = new StringBuilder();
        for (int field = 0; field < SimulatedGpu.FIELDS.size(); field++) {
            String name = "DCGM_FI_" + SimulatedGpu.FIELDS.get(field);
            text.append("# TYPE ").append(name).append(name.contains("TOTAL") ? " counter\n" : " gauge\n");
            for (int card = 0; card < replicas.size() * hardware.cards(); card++) {
                Replica replica = replicas.get(card / hardware.cards());
                if (!replica.gpu.values().isEmpty()) {
                    text.append(name + "{gpu=\"" + card % 8 + "\",UUID=\"GPU-51300000-0000-0000-0000-"
                            + (100_000_000_000L + card) + "\",modelName=\"" + hardware.card().modelName
                            + "\",Hostname=\"sim-" + card / 8 + "\",pod=\"" + replica.name + "\"} ");
                    text.append(replica.gpu.values().get(field)).append('\n');
                }
            }
        }
        return text.toString();
    }
}
