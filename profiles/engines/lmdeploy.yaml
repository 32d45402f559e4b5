version: 1
name: LMDeploy
detect: [lmdeploy:*]
greeting: {path: /v1/models, text: '"owned_by":"lmdeploy"'}
enable: Start LMDeploy without --disable-metrics; older releases need --enable-metrics.
labels:
  model: [model_name]

signals:
  ttft: {histogram: lmdeploy:time_to_first_token_seconds, when: first}
  itl: {histogram: lmdeploy:iter_token_latency, when: chunk}
  tpot:
    histogram: lmdeploy:time_per_output_token_seconds
    when: chunk
    estimated: true
    note: Each gap over its tokens, and not each request's average.
  queue_time: {histogram: lmdeploy:request_queue_time_seconds, when: finish}
  prefill_time: {histogram: lmdeploy:request_prefill_time_seconds, when: finish}
  decode_time: {histogram: lmdeploy:request_decode_time_seconds, when: finish}
  e2e: {histogram: lmdeploy:e2e_request_latency_seconds, when: finish}
  prompt_length: {histogram: lmdeploy:request_prompt_tokens, when: finish}
  output_length: {histogram: lmdeploy:request_generation_tokens, when: finish}

  requests: {value: lmdeploy:request_success_total, when: finish}
  completed:
    value: 'optional(lmdeploy:request_success_total{finished_reason=~"(?i)finish|success|stop"})'
    when: finish
    note: LMDeploy does not tell a truncated answer from a complete one.
  aborted: {value: 'optional(lmdeploy:request_success_total{finished_reason=~"(?i)cancel|abort"})', when: finish}
  failed: {value: 'optional(lmdeploy:request_success_total{finished_reason!~"(?i)finish|success|stop|cancel|abort"})', when: finish}
  errors: {value: 'optional(lmdeploy:request_success_total{finished_reason!~"(?i)finish|success|stop|cancel|abort"})', when: finish}
  prompt_tokens: {value: lmdeploy:prompt_tokens_total, when: first}
  output_tokens: {value: lmdeploy:generation_tokens_total, when: chunk}
  prefix_hits: {value: lmdeploy:cached_tokens_total, when: finish}
  prefix_queries: {value: lmdeploy:request_prompt_tokens_sum, when: finish}
  draft_tokens: {value: lmdeploy:spec_decode_num_draft_tokens_total, when: chunk}
  accepted_tokens: {value: lmdeploy:spec_decode_num_accepted_tokens_total, when: chunk}

  running: &running {value: lmdeploy:num_requests_running, when: periodic}
  batch_size: *running
  waiting:
    - value: lmdeploy:num_requests_waiting + lmdeploy:num_api_requests_waiting
      when: periodic
      note: The engine's queue and the one in front of it.
    - {value: lmdeploy:num_requests_waiting, when: periodic}
  kv_usage: {value: lmdeploy:gpu_cache_usage_perc, when: periodic}
  prefix_hit_rate: {value: lmdeploy:prefix_cache_hit_rate, when: periodic}
  spec_acceptance: {value: lmdeploy:spec_decode_mean_accept_rate, when: periodic}
  start_time: process_start_time_seconds

hints:
  prefix_hits: start the server with --enable-prefix-caching
  batch_limit: it is the value of --max-batch-size, which the metrics leave out
  accepted_tokens: speculative decoding is off; --speculative-algorithm switches it on

remedies:
  load: Raise --max-batch-size if the KV cache has room.
  long-prompts: Cap prompts with --session-len.
  kv-pressure: Raise --cache-max-entry-count, or lower --session-len.
  cache-miss: Check that --enable-prefix-caching is on.
  prefill-stall: Lower --max-prefill-token-num.
  bandwidth: Lower --max-batch-size.
  spec-decode: Drop --speculative-algorithm.
