version: 1
name: Summary
engine: unknown
labels:
  model: [model]

# For a fleet that is too large to pull, Prometheus works these out for each replica, and Kvetch words them as a scrape.
signals:
  running: kvetch_summary_running
  waiting: kvetch_summary_waiting
  kv_usage: kvetch_summary_kv_usage
  output_tokens: {value: kvetch_summary_output_tokens_total, estimated: true, note: Prometheus's rate over two minutes.}
  prompt_tokens: {value: kvetch_summary_prompt_tokens_total, estimated: true, note: Prometheus's rate over two minutes.}
  requests: {value: kvetch_summary_requests_total, estimated: true, note: Prometheus's rate over two minutes.}
  steps: {value: kvetch_summary_steps_total, estimated: true, note: Prometheus's rate over two minutes.}
  preemptions: {value: kvetch_summary_preemptions_total, estimated: true, note: Prometheus's rate over two minutes.}
  errors: {value: kvetch_summary_errors_total, estimated: true, note: Prometheus's rate over two minutes.}
  rejections: {value: kvetch_summary_rejections_total, estimated: true, note: Prometheus's rate over two minutes.}
  prefix_hits: {value: kvetch_summary_prefix_hits_total, estimated: true, note: Prometheus's rate over two minutes.}
  prefix_queries: {value: kvetch_summary_prefix_queries_total, estimated: true, note: Prometheus's rate over two minutes.}
  ttft: {histogram: kvetch_summary_ttft, estimated: true, note: From Prometheus's rates over two minutes.}
  itl: {histogram: kvetch_summary_itl, estimated: true, note: From Prometheus's rates over two minutes.}
  tpot: {histogram: kvetch_summary_tpot, estimated: true, note: From Prometheus's rates over two minutes.}
