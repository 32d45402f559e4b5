package dev.kvetch.sim;

import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.ToDoubleFunction;

/** The clients: Poisson arrivals of log-normal lengths, each sent to the router, or to a living replica by weight. */
final class Traffic {
    private static final double BURST_SECONDS = 12;
    private static final double DAY = 86_400;

    private final Random random;
    private final List<Replica> replicas;
    private final List<Replica> sources;
    private final UserLatency.Tally users;
    private final PrefillPool prefill;
    private final Optional<Router> router;
    private double credit;
    private double burstUntil = Double.NEGATIVE_INFINITY;

    /** @param sources the replicas that set the rate, so that one that joins later shares it */
    Traffic(
            Random random,
            List<Replica> replicas,
            List<Replica> sources,
            UserLatency.Tally users,
            PrefillPool prefill,
            Optional<Router> router) {
        this.random = random;
        this.replicas = replicas;
        this.sources = List.copyOf(sources);
        this.users = users;
        this.prefill = prefill;
        this.router = router;
    }

    /** Sends what arrives in the next so many seconds. */
    void send(double now, double seconds) {
        sources.forEach(replica -> sendHugePrompt(replica, now));
        Replica any = replicas.get(0);
        if (any.get(Knob.BURST_EVERY) > 0 && random.nextDouble() < seconds / any.get(Knob.BURST_EVERY)) {
            burstUntil = now + BURST_SECONDS;
        }
        double expected = seconds
                * sources.stream()
                        .mapToDouble(replica -> replica.get(Knob.RATE))
                        .sum()
                * (1 - any.get(Knob.DAILY_SWING) * Math.cos(2 * Math.PI * now / DAY))
                * (now < burstUntil ? any.get(Knob.BURST_FACTOR) : 1);
        for (credit -= expected; credit < 0; credit -= Math.log(1 - random.nextDouble())) {
            double arrival = Math.max(now, now + seconds * (1 + credit / expected));
            byWeight(replicas, Replica::weight, random)
                    .or(() -> router.map(holdsIt -> sources.get(0)))
                    .ifPresentOrElse(replica -> send(replica, arrival, length(replica, Knob.USER_TOKENS)), users::lost);
        }
    }

    /** Empty when none has any weight. */
    static <T> Optional<T> byWeight(List<T> choices, ToDoubleFunction<T> weight, Random random) {
        double pick = random.nextDouble() * choices.stream().mapToDouble(weight).sum();
        for (T choice : choices) {
            pick -= weight.applyAsDouble(choice);
            if (pick < 0) {
                return Optional.of(choice);
            }
        }
        return Optional.empty();
    }

    private void sendHugePrompt(Replica replica, double now) {
        double every = replica.get(Knob.HUGE_PROMPT_EVERY);
        if (every > 0 && now >= replica.nextHugePrompt && replica.weight() > 0) {
            replica.nextHugePrompt = now + every * (0.6 + 0.8 * random.nextDouble());
            send(replica, now, (int) (replica.get(Knob.HUGE_PROMPT_TOKENS) * (0.8 + 0.4 * random.nextDouble())));
        }
    }

    private void send(Replica replica, double arrival, int userTokens) {
        int prefix = random.nextDouble() < replica.get(Knob.SHARED)
                ? random.nextInt((int) replica.get(Knob.PREFIXES))
                : Job.NO_PREFIX;
        int most =
                replica.get(Knob.MAX_PROMPT_TOKENS) > 0 ? (int) replica.get(Knob.MAX_PROMPT_TOKENS) : Integer.MAX_VALUE;
        int prefixTokens = Math.min((int) replica.get(Knob.PREFIX_TOKENS), most - most / 4);
        int wanted = length(replica, Knob.OUTPUT_TOKENS);
        // Clients cap answers at a round number, which the longest few run into.
        int cap = replica.get(Knob.MAX_TOKENS) > 0
                ? (int) replica.get(Knob.MAX_TOKENS)
                : 256 * (int) Math.ceil(2.5 * replica.get(Knob.OUTPUT_TOKENS) / 256);
        int adapters = (int) replica.get(Knob.ADAPTERS);
        int adapter = adapters > 0 ? random.nextInt(adapters) : Job.NO_ADAPTER;
        // A prefix of another length is another text, and each adapter computes its own KV of it.
        int text = prefix == Job.NO_PREFIX ? prefix : prefix + prefixTokens * 1009 + (adapter + 1) * 1_000_003;
        Job job = new Job(
                users,
                arrival,
                text,
                prefixTokens,
                Math.min(most, prefixTokens + userTokens),
                Math.min(wanted, cap),
                wanted > cap);
        job.adapter = adapter;
        router.ifPresentOrElse(picker -> picker.receive(job), () -> prefill.send(job, replica, arrival));
    }

    private int length(Replica replica, Knob median) {
        return Math.max(
                2, (int) (replica.get(median) * Math.exp(replica.get(Knob.LENGTH_SPREAD) * random.nextGaussian())));
    }
}
