version: 1
name: Batch
# Nobody is watching the stream. A queue and a full cache are how a batch job keeps the GPU busy, so neither has a limit.
limits:
  tpot: {percentile: p95, warning: 500 ms, critical: 1 s}
  e2e: {percentile: p95, warning: 8 min, critical: 32 min}
