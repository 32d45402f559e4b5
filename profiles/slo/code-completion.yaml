version: 1
name: Code completion
# A suggestion that comes after the next keystroke is useless, so the first token matters most.
limits:
  ttft: {percentile: p95, warning: 250 ms, critical: 500 ms}
  itl: {percentile: p95, warning: 50 ms, critical: 100 ms}
  tpot: {percentile: p95, warning: 50 ms, critical: 100 ms}
  kv_usage: {warning: 90%, critical: 95%}
  waiting: {warning: 0, critical: 5}
