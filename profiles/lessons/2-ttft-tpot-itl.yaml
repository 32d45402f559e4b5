version: 1
title: The wait, the pace and the stutter
summary: Three ways for an answer to feel slow. Each goes wrong for reasons of its own.
scenario:
  description: One replica with steady chat traffic.
  variation: 0%
  gpu-refresh: 2 s
  settings: {rate: 2, step-tokens: 32768, huge-prompt-tokens: 9000}
steps:
  - screen: charts
    text: >
      *TTFT*, the time to the first token, is how long a user stares at nothing: first the queue, and then prefill. On
      this healthy replica it is {ttft} on average. Any such wait is a *latency*.
  - screen: charts
    text: >
      *TPOT*, the time per output token, is one answer's average pace after its first token: {tpot}. *ITL*, the inter-token latency, is each single gap between two tokens: {itl} on average. While all is smooth, the two agree.
  - ask: Now the batch cap is lowered to 6, so most requests must queue. What gets worse?
    choices: ["The wait, TTFT", "The pace, TPOT", Both]
    answer: 1
    screen: charts
    settings: {max-batch: 6}
    skip: 45 s
    text: >
      TTFT has risen to {ttft}, yet TPOT is {tpot}. A queue hurts the wait, and leaves the pace alone: once a request is
      in the batch, it runs as fast as ever. To fit the rise, the upper chart now grows tenfold from line to line.
  - ask: The cap is lifted. Now and then a huge prompt comes, and all answers stop for a second while it is read. Will TPOT show that?
    choices: ["Yes, it rises to a second", Hardly]
    answer: 2
    screen: charts
    heat-map: itl
    settings: {max-batch: 64, huge-prompt-every: 15 s}
    skip: 70 s
    text: >
      TPOT is a harmless {tpot}, because one long gap is lost among a hundred short ones. The *heat map* shows all the gaps,
      each at its own height. The marks near the top are the stops. An average hides a stutter.
