version: 1
name: TensorRT-LLM
detect:
  - trtllm_*
  # 1.1 wrote its names with no prefix.
  - 'e2e_request_latency_seconds_count{engine_type!=""}'
greeting: {path: /v1/models, text: '"owned_by":"tensorrt_llm"'}
paths: [/prometheus/metrics]
enable: 'Set return_perf_metrics: true and enable_iter_perf_stats: true in the YAML file given to trtllm-serve.'
aliases: {"": trtllm_}
labels:
  model: [model_name, model]

signals:
  ttft: {histogram: trtllm_time_to_first_token_seconds, when: finish}
  tpot: {histogram: trtllm_time_per_output_token_seconds, when: finish}
  queue_time: {histogram: trtllm_request_queue_time_seconds, when: finish}
  prefill_time: {histogram: trtllm_request_prefill_time_seconds, when: finish}
  decode_time: {histogram: trtllm_request_decode_time_seconds, when: finish}
  e2e: {histogram: trtllm_e2e_request_latency_seconds, when: finish}
  prompt_length: {sum: trtllm_prompt_tokens_total, count: trtllm_request_success_total, when: finish}
  output_length: {sum: trtllm_generation_tokens_total, count: trtllm_request_success_total, when: finish}

  requests: {value: trtllm_request_success_total, when: finish, appears-on-use: true}
  completed: {value: 'optional(trtllm_request_success_total{finished_reason="stop"})', when: finish, appears-on-use: true}
  truncated: {value: 'optional(trtllm_request_success_total{finished_reason="length"})', when: finish}
  aborted: {value: 'optional(trtllm_request_success_total{finished_reason=~"abort|cancelled|timeout"})', when: finish}
  errors: {value: trtllm_request_error_total, when: finish}
  prompt_tokens: {value: trtllm_prompt_tokens_total, when: finish}
  output_tokens: {value: trtllm_generation_tokens_total, when: finish}
  prefix_hits:
    - {value: trtllm_kv_cache_reused_blocks_total, when: finish, note: 'Counted in blocks, not tokens.'}
    - {value: trtllm_prompt_cached_tokens_total, when: finish}
  prefix_queries:
    - {value: trtllm_kv_cache_reused_blocks_total + trtllm_kv_cache_missed_blocks_total, when: finish}
    - {value: trtllm_prompt_tokens_total, when: finish}
  draft_tokens: {value: trtllm_spec_decode_num_draft_tokens_total, when: finish}
  accepted_tokens: {value: trtllm_spec_decode_num_accepted_tokens_total, when: finish}

  # The gauges are copied from the engine only when a request ends, so long requests freeze them.
  running: {value: trtllm_num_requests_running, when: finish}
  waiting: {value: trtllm_num_requests_waiting, when: finish}
  swapped: {value: trtllm_num_paused_requests, when: finish, note: 'The default policy never pauses, so a full cache shows as a queue.'}
  batch_size: {value: trtllm_num_scheduled_requests, when: finish}
  batch_limit:
    - {value: trtllm_max_batch_size_runtime, ignore: [0], when: start}
    - {value: trtllm_max_batch_size_static, ignore: [0], when: start}
    - {value: trtllm_max_num_active_requests, ignore: [0], when: start}
  kv_usage:
    - {value: trtllm_kv_cache_utilization, when: finish}
    - {value: trtllm_kv_cache_used_blocks / trtllm_kv_cache_max_blocks, when: finish}
  kv_capacity: {value: trtllm_kv_cache_max_blocks * trtllm_kv_cache_tokens_per_block, when: start}
  prefix_hit_rate: {value: trtllm_kv_cache_hit_rate, when: finish, note: A lifetime average.}

hints:
  itl: trtllm-serve does not time the gaps; a probe measures them
  running: &stats 'set enable_iter_perf_stats: true, in a release after 1.3.0rc9'
  waiting: *stats
  swapped: *stats
  batch_size: *stats
  batch_limit: *stats
  kv_usage: 'set enable_iter_perf_stats: true'
  kv_capacity: *stats
  prefix_hits: 'set enable_iter_perf_stats: true and kv_cache_config.enable_block_reuse: true'
  prompt_tokens: &later it needs a release after 1.3.0rc9
  output_tokens: *later
  accepted_tokens: speculative decoding is off; speculative_config switches it on

remedies:
  load: Raise --max_batch_size if the KV cache has room.
  long-prompts: Cap prompts with --max_seq_len.
  kv-pressure: Raise --free_gpu_memory_fraction, or lower --max_seq_len.
  cache-miss: Check that kv_cache_config.enable_block_reuse is on.
  prefill-stall: Set enable_chunked_prefill, and lower --max_num_tokens.
  bandwidth: Lower --max_batch_size.
  spec-decode: Drop speculative_config.
