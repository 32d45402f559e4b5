version: 1
title: The KV cascade
summary: Answers grow, memory fills, and a queue forms. The first token is late for a reason far away.
scenario:
  description: One replica with a small KV pool.
  variation: 0%
  gpu-refresh: 2 s
  settings: {rate: 2, max-batch: 128, kv-tokens: 21000}
steps:
  - screen: replica
    text: >
      Every token of every running request holds room in the KV pool, on the right. Requests come and go, and most of the
      pool is free. The batch cap of 128 is far away.
  - ask: From now on answers are five times as long, and no more requests come than before. What runs out first?
    choices: [The places in the batch, The KV pool, Nothing]
    answer: 2
    screen: charts
    settings: {output-tokens: 650}
    skip: 45 s
    text: >
      Each request stays longer and grows larger, so the KV pool is {kv_usage} full. The batch holds only {running} of its 128.
  - screen: replica
    for: 25 s
    text: >
      When an answer finds no room, the newest request is *evicted*. It goes back to the queue, and all its work is done
      again. No newcomer gets in.
  - screen: charts
    skip: 25 s
    text: >
      Users feel a TTFT p95 of {ttft p95}, which looks like overload. But requests arrive at {arrival_rate}, much as
      before. It is the answers that changed: they average {output_length}.
  - point-at: causal-graph
    text: >
      The Overview draws this chain, and numbers its links in the order in which they moved. Kvetch's verdict is: {verdict}
  - ask: What will mend it?
    choices: [A higher batch cap, More memory for the KV pool]
    answer: 2
    screen: charts
    remedy: more-kv
    skip: 110 s
    text: >
      With a larger pool, of which {kv_usage} is in use, the queue is down to {waiting}, and TTFT p95 is {ttft p95}. A
      higher cap would have done nothing, since the cap was never the limit.
