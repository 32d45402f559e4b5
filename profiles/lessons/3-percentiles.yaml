version: 1
title: Percentiles against averages
summary: The mean describes nobody. The median and the tail each describe somebody.
scenario:
  description: Eight replicas behind a router.
  replicas: 8
  variation: 0%
  gpu-refresh: 2 s
  settings: {rate: 1.5, step-tokens: 32768, huge-prompt-tokens: 14000}
steps:
  - screen: metrics
    point-at: chart-time-to-first-token
    text: >
      Half of the requests get their first token within p50, {ttft p50}, and 99 of 100 within p99, {ttft p99}. The mean
      is {ttft}. On a healthy fleet, all three tell one story.
  - screen: metrics
    point-at: chart-time-to-first-token
    settings: {huge-prompt-every: 30 s}
    skip: 50 s
    text: >
      A few requests now wait behind huge prompts. p50 is still {ttft p50}, and p99 is {ttft p99}. The mean, {ttft},
      looks tolerable, and is a wait that hardly anybody has.
  - screen: metrics
    point-at: chart-ttft-heat-map
    text: >
      The heat map shows why: there are two crowds, the quick and the unlucky. If one request in twenty is slow, a user
      who sends twenty meets one more often than not. So an SLO names a percentile.
  - screen: fleet
    text: >
      Each replica has a p95 of its own. Never average those: the fleet's p95, {ttft p95}, comes from all their requests
      together. Kvetch adds up the histograms first.
  - point-at: gauge-ttft
    text: >
      Engines count requests in buckets, so every percentile is an estimate. Click this gauge: it gives the bounds
      within which the truth certainly lies.
