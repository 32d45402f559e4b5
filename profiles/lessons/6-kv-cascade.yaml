version: 1
title: The KV cascade
summary: Longer answers, a full pool, evictions, a queue. The first token is late for a reason five links away.
scenario:
  description: One replica with a small KV pool.
  variation: 0%
  gpu-refresh: 2 s
  settings: {rate: 2, max-batch: 128, kv-tokens: 21000}
steps:
  - screen: simulator
    point-at: replica-view
    text: >
      Every token of every running request holds room in the KV pool, on the right. Requests come and go, and
      {kv_usage} of it is in use.
  - screen: simulator
    point-at: replica-view
    settings: {output-tokens: 650}
    text: >
      From now on answers are five times as long, and no more requests come than before. Each stays longer and grows
      larger. Watch the pool fill: {kv_usage}. Go on when it is full.
  - screen: simulator
    point-at: replica-view
    skip: 25 s
    text: >
      When an answer finds no room, the newest request is evicted. It goes back to the queue, and all its work is done
      again. No newcomer gets in, so {waiting} wait.
  - point-at: causal-graph
    skip: 15 s
    text: >
      Users feel a TTFT p95 of {ttft p95}, which looks like overload. The numbers on the chain give the order: answers
      first, and the queue last. Arrivals never moved.
  - screen: simulator
    point-at: remedies
    text: >
      Mend it. “Raise batch cap” does nothing, since the cap was never the limit. Then try “More KV memory”.
