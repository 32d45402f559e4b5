version: 1
name: NIM
tested-on: a scrape of 1.x
# Other engines use the same unprefixed names, but not these two. NIM 2 passes on the metrics of the vLLM or SGLang
# inside it, and is recognised as that.
detect: [num_request_max, request_finish_total]
paths: [/v1/metrics]
labels:
  model: [model_name]

signals:
  ttft: {histogram: time_to_first_token_seconds, when: first}
  itl: {histogram: time_per_output_token_seconds, when: chunk, note: 'Despite its name, this series holds each gap.'}
  e2e: {histogram: e2e_request_latency_seconds, when: finish}
  prompt_length: {histogram: request_prompt_tokens, when: finish}
  output_length: {histogram: request_generation_tokens, when: finish}

  requests:
    - {value: request_finish_total, when: finish}
    - {value: e2e_request_latency_seconds_count, when: finish, appears-on-use: true}
  completed: {value: 'optional(request_finish_total{finished_reason="stop"})', when: finish, appears-on-use: true}
  truncated: {value: 'optional(request_finish_total{finished_reason="length"})', when: finish}
  aborted: {value: 'optional(request_finish_total{finished_reason=~"abort|cancelled"})', when: finish}
  errors: {value: request_failure_total, when: finish}
  prompt_tokens: {value: prompt_tokens_total, when: step}
  output_tokens: {value: generation_tokens_total, when: step}

  running: &running {value: num_requests_running, when: step}
  batch_size: *running
  waiting: {value: num_requests_waiting, when: step}
  batch_limit: {value: num_request_max, when: start}
  kv_usage: {value: gpu_cache_usage_perc, when: step}
  start_time: process_start_time_seconds
