version: 1
name: Chat
limits:
  ttft: {percentile: p95, warning: 1 s, critical: 2 s}
  itl: {percentile: p95, warning: 100 ms, critical: 200 ms}
  tpot: {percentile: p95, warning: 100 ms, critical: 200 ms}
  kv_usage: {warning: 90%, critical: 95%}
  waiting: {warning: 0, critical: 10}
