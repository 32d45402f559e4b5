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
  requests: {value: kvetch_summary_requests_total, estimated: true, note: Prometheus's rate over two minutes.}
  steps: {value: kvetch_summary_steps_total, estimated: true, note: Prometheus's rate over two minutes.}
  preemptions: {value: kvetch_summary_preemptions_total, estimated: true, note: Prometheus's rate over two minutes.}
  ttft: {sum: kvetch_summary_ttft_sum, count: kvetch_summary_ttft_count, estimated: true, note: Prometheus's mean over two minutes.}
  itl: {sum: kvetch_summary_itl_sum, count: kvetch_summary_itl_count, estimated: true, note: Prometheus's mean over two minutes.}
