version: 1
title: The knee
summary: More load is almost free, until all at once it buys nothing but a queue.
scenario:
  description: One replica that runs 32 requests at most.
  variation: 0%
  gpu-refresh: 2 s
  settings: {rate: 1.5, max-batch: 32, kv-tokens: 60000}
steps:
  - screen: charts
    text: >
      *Throughput* is the tokens that all answers get in a second: {output_tokens} here. Requests arrive at
      {arrival_rate}, so most of the batch's 32 places are empty, and each token takes {tpot}.
  - ask: Three times as many requests arrive. What happens to the time that each token takes?
    choices: [It triples, It hardly changes]
    answer: 2
    screen: charts
    settings: {rate: 4.5}
    skip: 45 s
    text: >
      Throughput has risen to {output_tokens}, and a token takes {tpot}. One read of the weights serves the whole batch, so
      the extra throughput is almost free.
  - screen: replica
    settings: {rate: 9}
    skip: 5 s
    for: 25 s
    text: >
      The load has doubled again, and the batch is full. This is past the *knee*: for as long as more requests arrive than
      leave, the queue grows.
  - screen: charts
    skip: 35 s
    text: >
      Throughput has levelled off at {output_tokens}, with {waiting} requests in the queue.
  - ask: A third more requests arrive. What do they add?
    choices: [A third more throughput, Only more waiting]
    answer: 2
    screen: charts
    settings: {rate: 12}
    skip: 35 s
    text: >
      Throughput is {output_tokens}, TPOT is a fine {tpot}, and TTFT p95 is {ttft p95}. A good pace with a bad wait is
      the mark of overload.
  - ask: The batch is full, and the KV pool has room. What will mend it?
    choices: [More CPU, A higher batch cap, A restart]
    answer: 2
    screen: charts
    remedy: raise-batch-cap
    skip: 130 s
    text: >
      With four times the cap, the queue is down to {waiting}, and throughput is {output_tokens}. The price is the pace: a
      token now takes {tpot}. When the KV pool has no room, add a replica instead.
