version: 1
name: RAG
# Prompts carry retrieved documents, so a longer prefill is normal.
limits:
  ttft: {percentile: p95, warning: 2.5 s, critical: 5 s}
  itl: {percentile: p95, warning: 150 ms, critical: 300 ms}
  tpot: {percentile: p95, warning: 100 ms, critical: 200 ms}
  kv_usage: {warning: 90%, critical: 95%}
  waiting: {warning: 2, critical: 20}
