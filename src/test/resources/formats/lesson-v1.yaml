version: 1
title: TTFT, TPOT and ITL
summary: The wait, the pace and the stutter. Each goes wrong for reasons of its own.
scenario:
  description: One replica with steady chat traffic.
  variation: 0%
  gpu-refresh: 2 s
  settings: {rate: 2, step-tokens: 32768, huge-prompt-tokens: 9000}
steps:
  - point-at: gauge-ttft
    text: >
      TTFT, the time to the first token, is how long a user stares at nothing: the queue and then prefill. Here 95 of
      100 requests wait less than {ttft p95}. Click any number to see how it is worked out.
  - point-at: gauge-tpot
    text: >
      TPOT, the time per output token, is one answer's average pace after its first token: {tpot} here. ITL is each
      single gap between two tokens. While all is smooth, the two agree.
  - screen: probe
    point-at: probe-send
    text: >
      Measure them yourself: press Send. The probe is a real request to the simulated replica. Find its TTFT, and then
      each of its gaps in the timeline.
  - point-at: chart-time-to-first-token
    settings: {max-batch: 6}
    skip: 45 s
    text: >
      Now only six requests may run at once, so the others queue. TTFT p95 is {ttft p95}, yet TPOT is {tpot}. A queue
      hurts the wait and leaves the pace alone.
  - screen: metrics
    point-at: chart-itl-heat-map
    settings: {max-batch: 64, huge-prompt-every: 15 s}
    skip: 60 s
    text: >
      The cap is lifted, and now and then a huge prompt comes. TPOT is a harmless {tpot}, but the longest gaps are over
      {itl max}: the specks high in the heat map. An average hides a stutter.
