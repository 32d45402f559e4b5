version: 1
title: The knee
summary: More load is almost free, until all at once it buys nothing but a queue.
scenario:
  description: One replica that runs 32 requests at most.
  variation: 0%
  gpu-refresh: 2 s
  settings: {rate: 1.5, max-batch: 32, kv-tokens: 40000}
steps:
  - screen: simulator
    point-at: replica-view
    text: >
      With arrivals at {arrival_rate}, most places in the batch are empty. The replica gives {output_tokens}, and each token takes {tpot}.
  - screen: simulator
    point-at: replica-view
    settings: {rate: 5}
    skip: 40 s
    text: >
      With arrivals at {arrival_rate}, it gives {output_tokens}, and a token takes {tpot}. One read of the weights serves the whole
      batch, so three times the throughput is almost free.
  - screen: simulator
    point-at: replica-view
    settings: {rate: 9}
    skip: 40 s
    text: >
      With arrivals at {arrival_rate}, the batch is full. It gives {output_tokens}, and {waiting} requests wait. This is past the knee:
      for as long as more arrive than leave, the queue grows without end.
  - point-at: chart-time-to-first-token
    settings: {rate: 12}
    skip: 30 s
    text: >
      Still more load buys nothing: {output_tokens}. TPOT is a fine {tpot}, and TTFT p95 is {ttft p95}. A good pace with
      a bad wait is the mark of overload.
  - screen: simulator
    point-at: remedies
    text: >
      Mend it. Try “More CPU” first, then “Raise batch cap” and “Add a replica”, and watch the queue. On a real server,
      the Capacity screen finds the knee before your users do.
