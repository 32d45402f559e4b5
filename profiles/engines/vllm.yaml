version: 1
name: vLLM
tested-on: a live 0.10.2; scrapes of 0.5, 0.11 and a 2026 build
detect:
  - vllm:num_requests_running
  - vllm:generation_tokens_total
  - vllm:time_to_first_token_seconds_count
  - vllm:*cache_usage_perc
greeting: {path: /v1/models, text: '"owned_by":"vllm"'}
version-page: {path: /version, field: version}
enable: For vLLM, drop --disable-log-stats.
silent-when-off: true
labels:
  model: [model_name, model]
  # Data-parallel engines differ in `engine` and are added up. In multiprocess mode a gauge comes once per process.
  copies: [pid]
  rank: [engine]

# No series names the role. A decode node fetches KV blocks, and a prefill node is asked for one token at a time.
role:
  - is: decode
    holds: [vllm:nixl_xfer_time_seconds_count, 'vllm:prompt_tokens_by_source_total{source="external_kv_transfer"}']
  - is: prefill
    if: vllm:nixl_xfer_time_seconds_count
    holds: [(vllm:request_success_total > 2), (2 * vllm:request_success_total > vllm:generation_tokens_total)]
  - is: decode
    unless: vllm:prompt_tokens_by_source_total
    holds: [vllm:nixl_xfer_time_seconds_count, (vllm:generation_tokens_total > 2 * vllm:request_success_total)]
  - {is: both, if: vllm:num_requests_running, unless: vllm:nixl_xfer_time_seconds_count}

# Old and new names stand side by side in some releases. The first that is there is used, so they are never added.
signals:
  ttft: {histogram: vllm:time_to_first_token_seconds, when: first}
  queue_time: {histogram: vllm:request_queue_time_seconds, when: finish}
  prefill_time: {histogram: vllm:request_prefill_time_seconds, when: finish}
  decode_time: {histogram: vllm:request_decode_time_seconds, when: finish}
  itl:
    - histogram: vllm:inter_token_latency_seconds
      when: chunk
      note: With speculative decoding this is the time per step, and a step can give several tokens.
    - histogram: vllm:time_per_output_token_seconds
      when: chunk
      note: Despite its name, this series holds each gap and not each request's average.
  tpot:
    - histogram: vllm:request_time_per_output_token_seconds
      when: finish
      note: A one-token answer is recorded as 0.
    - sum: vllm:request_decode_time_seconds_sum
      count: vllm:request_generation_tokens_sum - vllm:request_generation_tokens_count
      when: finish
      estimated: true
      note: vLLM has a TPOT histogram from 0.11. This is decode time over the tokens after the first.
  e2e: {histogram: vllm:e2e_request_latency_seconds, when: finish}
  prompt_length: {histogram: vllm:request_prompt_tokens, when: finish}
  output_length: {histogram: vllm:request_generation_tokens, when: finish}
  kv_transfer_time: {histogram: vllm:nixl_xfer_time_seconds, when: first, note: 'Successful transfers, once for each worker rank.'}

  requests:
    - value: vllm:request_success_total
      when: finish
      note: A request whose client disconnects may not be counted.
    - {value: vllm:e2e_request_latency_seconds_count, when: finish}
  completed: {value: 'optional(vllm:request_success_total{finished_reason="stop"})', when: finish}
  truncated: {value: 'optional(vllm:request_success_total{finished_reason=~"length|repetition"})', when: finish}
  aborted: {value: 'optional(vllm:request_success_total{finished_reason="abort"})', when: finish}
  failed: {value: 'vllm:request_success_total{finished_reason="error"}', when: finish}
  errors:
    - value: >-
        max(vllm:request_success_total{finished_reason="error"},
        optional(http_requests_total{status=~"5..",handler=~"/v1/.*"}))
      when: finish
      note: An error outside a stream is counted by both the engine and the HTTP server, so the larger count is used.
    - {value: 'vllm:request_success_total{finished_reason="error"}', when: finish}
    - value: 'optional(http_requests_total{status=~"5..",handler=~"/v1/.*"})'
      when: finish
      note: An error inside a stream is sent with status 200 and is not counted.
  rejections: {value: 'optional(http_requests_total{status=~"4..",handler=~"/v1/.*",method="POST"})', when: finish}
  responses:
    value: 'optional(http_requests_total{status=~"2..",handler=~"/v1/(chat/)?completions|/v1/responses|/v1/messages",method="POST"})'
    when: finish
    note: A stream is counted when it ends, also if its client disconnected.
  cpu_seconds: {value: process_cpu_seconds_total, when: periodic}
  prompt_tokens: {value: vllm:prompt_tokens_total, when: first, note: Cached tokens are included.}
  output_tokens: {value: vllm:generation_tokens_total, when: step}
  preemptions: {value: vllm:num_preemptions_total, when: chunk}
  steps: {value: vllm:iteration_tokens_total_count, when: step}
  prefix_hits:
    - {value: vllm:prompt_tokens_cached_total, when: first, unless: &caching-off 'vllm:cache_config_info{enable_prefix_caching="False"}'}
    - value: vllm:prefix_cache_hits_total
      when: admit
      unless: *caching-off
      note: While the KV cache is full, the blocked request is looked up again at every step and outweighs the rest.
    - {value: vllm:gpu_prefix_cache_hits_total, when: admit, unless: *caching-off}
  prefix_queries:
    - {value: vllm:prompt_tokens_total, when: first, if: vllm:prompt_tokens_cached_total}
    - {value: vllm:prefix_cache_queries_total, when: admit}
    - {value: vllm:gpu_prefix_cache_queries_total, when: admit}
  draft_tokens: {value: vllm:spec_decode_num_draft_tokens_total, when: step}
  accepted_tokens: {value: vllm:spec_decode_num_accepted_tokens_total, when: step}

  running: {value: vllm:num_requests_running, when: step}
  waiting: {value: vllm:num_requests_waiting, when: step}
  asleep: {value: '1 - vllm:engine_sleep_state{sleep_state="awake"}', when: periodic}
  deferred: {value: 'vllm:num_requests_waiting_by_reason{reason="deferred"}', when: step}
  kv_waiting:
    value: 'vllm:num_requests_waiting_by_reason{reason="deferred"}'
    when: step
    if: vllm:nixl_xfer_time_seconds_count
    note: It includes requests that wait for a LoRA slot or a grammar.
  adapters: {value: 'names(vllm:lora_requests_info, running_lora_adapters, waiting_lora_adapters)', when: step}
  adapter_slots: {value: 'label(vllm:lora_requests_info, max_lora)', when: start}
  batch_size: {value: vllm:num_requests_running, when: step}
  swapped: {value: vllm:num_requests_swapped, when: step}
  kv_usage:
    - {value: vllm:kv_cache_usage_perc, when: step, note: &fullest 'Of several data-parallel engines, the fullest.'}
    - {value: vllm:gpu_cache_usage_perc, when: step, note: *fullest}
  kv_capacity:
    - {value: 'label(vllm:cache_config_info, kv_cache_size_tokens)', when: start}
    - value: label(vllm:cache_config_info, num_gpu_blocks) * label(vllm:cache_config_info, block_size)
      when: start
      all-ranks: true
      note: Blocks times their size, which is off for hybrid models.
  kv_bytes: {value: 'label(vllm:cache_config_info, kv_cache_memory_bytes)', when: start}
  prefix_hit_rate: {value: vllm:gpu_prefix_cache_hit_rate, ignore: [-1], when: step, note: A lifetime average.}
  spec_acceptance: {value: vllm:spec_decode_draft_acceptance_rate, when: periodic}
  start_time: process_start_time_seconds

settings:
  --gpu-memory-utilization: label(vllm:cache_config_info, gpu_memory_utilization)
  --enable-prefix-caching: label(vllm:cache_config_info, enable_prefix_caching)
  --prefix-caching-hash-algo: label(vllm:cache_config_info, prefix_caching_hash_algo)
  --kv-cache-dtype: label(vllm:cache_config_info, cache_dtype)
  --block-size: label(vllm:cache_config_info, block_size)
  --kv-cache-memory-bytes: label(vllm:cache_config_info, kv_cache_memory_bytes)
  --num-gpu-blocks-override: label(vllm:cache_config_info, num_gpu_blocks_override)
  --kv-offloading-size: label(vllm:cache_config_info, kv_offloading_size)
  --max-loras: label(vllm:lora_requests_info, max_lora)

hints:
  queue_time: vLLM has it from 0.6.4
  prefill_time: vLLM has it from 0.6.4
  decode_time: vLLM has it from 0.6.4
  steps: vLLM has it from 0.6.4
  swapped: the V1 engine recomputes instead of swapping; see preemptions
  kv_transfer_time: &not-split prefill and decode are not split with the NIXL connector
  kv_waiting: *not-split
  adapters: LoRA is off; --enable-lora switches it on
  cpu_seconds: vLLM leaves it out when it has several API processes
  batch_limit: vLLM does not report --max-num-seqs
  prefix_hits: start the server with --enable-prefix-caching
  prefix_hit_rate: start the server with --enable-prefix-caching
  accepted_tokens: speculative decoding is off; --speculative-config switches it on
  errors: this build has neither HTTP metrics nor an error finish reason
  rejections: this build has no HTTP metrics

remedies:
  load: Raise --max-num-seqs if the KV cache has room.
  long-prompts: Cap prompts with --max-model-len, or spread prefill with --tensor-parallel-size.
  kv-pressure: Raise --gpu-memory-utilization, set --kv-cache-dtype fp8, or lower --max-model-len.
  long-answers: Raise --max-num-seqs if the KV cache has room.
  adapter-slots: Raise --max-loras.
  front-end: Raise --api-server-count.
  cache-miss: Check that --enable-prefix-caching is still on.
  prefill-stall: Lower --max-num-batched-tokens, or set --long-prefill-token-threshold.
  bandwidth: Lower --max-num-seqs, or set --kv-cache-dtype fp8.
  spec-decode: Drop --speculative-config, or give it a draft model that suits this traffic.
