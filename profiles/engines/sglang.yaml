version: 1
name: SGLang
tested-on: a scrape of 0.4; excerpts of 0.5 and of its gateway
detect: [sglang:*]
greeting: {path: /v1/models, text: '"owned_by":"sglang"'}
version-page: {path: /get_server_info, field: version}
enable: Start SGLang with --enable-metrics.
labels:
  model: [model_name]
  replica: [worker_addr]
  # Many series come from every rank. One is kept for each dp_rank, and those are added up.
  copies: [pp_rank, tp_rank, moe_ep_rank, pid]
  rank: [dp_rank]

role:
  # The gateway sends a request to both nodes at once, so it waits on the decode node while it is prefilled.
  - {is: prefill, if: 'sglang:*{engine_type="prefill"}', in-front-of: [sglang, dynamo-worker]}
  - {is: decode, if: 'sglang:*{engine_type="decode"}'}
  - {is: both, if: 'sglang:*{engine_type="unified"}'}

signals:
  ttft:
    # A request that does not stream reports only every 50 tokens, which its "TTFT" then includes.
    - {histogram: 'sglang:time_to_first_token_seconds{is_streaming="true"}', when: first, note: Streaming requests only.}
    - histogram: sglang:time_to_first_token_seconds
      when: first
      appears-on-use: true
      unless: 'sglang:time_to_first_token_seconds_count{is_streaming="false"}'
      note: For a request that does not stream, it includes up to 50 tokens of decoding.
  queue_time: {histogram: sglang:queue_time_seconds, when: admit}
  prefill_time: {histogram: 'sglang:per_stage_req_latency_seconds{stage="prefill_forward"}', when: first}
  itl:
    - histogram: sglang:inter_token_latency_seconds
      when: chunk
      appears-on-use: true
      note: Each gap is divided among the tokens that ended it.
    - histogram: sglang:time_per_output_token_seconds
      when: chunk
      estimated: true
      note: Up to 0.4.3, each request's running average, sampled at every chunk. It hides freezes.
  e2e: {histogram: sglang:e2e_request_latency_seconds, when: finish, appears-on-use: true}
  prompt_length:
    - {histogram: sglang:prompt_tokens_histogram, when: finish}
    - {sum: sglang:prompt_tokens_total, count: sglang:e2e_request_latency_seconds_count, when: finish, estimated: true}
  output_length:
    - {histogram: sglang:generation_tokens_histogram, when: finish}
    - {sum: sglang:generation_tokens_total, count: sglang:e2e_request_latency_seconds_count, when: finish, estimated: true}
  kv_transfer_time: {histogram: sglang:kv_transfer_latency_ms, scale: 0.001, when: first}

  requests:
    - {value: sglang:num_requests_total, when: finish, appears-on-use: true}
    - {value: sglang:e2e_request_latency_seconds_count, when: finish}
  errors: {value: 'optional(sglang:http_responses_total{status_code=~"50[0-24-9]",endpoint=~"/v1/.*|/generate"})', when: finish}
  rejections:
    value: 'optional(sglang:http_responses_total{status_code=~"4..|503",endpoint=~"/v1/.*|/generate",method="POST"})'
    when: finish
    note: A full queue answers 503.
  responses:
    value: 'optional(sglang:http_responses_total{status_code="200",endpoint=~"/v1/(chat/)?completions|/generate",method="POST"})'
    when: admit
    note: A stream that a full queue refuses has status 200 too.
  prompt_tokens:
    - {value: 'sglang:realtime_tokens_total{mode=~"prefill_compute|prefill_cache"}', when: step, note: Cached tokens are included.}
    - {value: sglang:prompt_tokens_total, when: finish, appears-on-use: true}
  # generation_tokens_total stands still for a whole answer and then jumps, so the live counter comes first.
  output_tokens:
    - {value: 'sglang:realtime_tokens_total{mode="decode"}', when: step}
    - {value: sglang:generation_tokens_total, when: finish, appears-on-use: true}
  preemptions:
    - {value: sglang:num_retracted_requests_total, when: step}
    - {value: sglang:total_retracted_reqs, when: periodic}
  # The gauge cache_hit_rate is set to 0 by every decode report, so it is never used.
  prefix_hits:
    - {value: 'sglang:realtime_tokens_total{mode="prefill_cache"}', when: step}
    - {value: sglang:cached_tokens_total, when: finish}
  prefix_queries:
    - value: 'sglang:realtime_tokens_total{mode=~"prefill_compute|prefill_cache"}'
      when: step
      if: 'sglang:realtime_tokens_total{mode="prefill_cache"}'
    - {value: sglang:prompt_tokens_total, when: finish}

  # With priority scheduling the series without a priority is the total, and the others are its parts.
  running: &running
    - {value: 'sglang:num_running_reqs{priority=""}', when: periodic, note: It is refreshed every 40 decode steps.}
    - {value: sglang:num_requests_running, when: periodic}
  batch_size: *running
  # A node that only prefills or only decodes has two more queues, which num_queue_reqs leaves out.
  deferred:
    - value: >-
        sglang:num_prefill_*_queue_reqs{priority=""} + sglang:num_decode_*_queue_reqs{priority=""}
      when: periodic
      if: &split 'sglang:num_queue_reqs{engine_type=~"prefill|decode"}'
  kv_waiting:
    value: sglang:num_prefill_inflight_queue_reqs{priority=""} + sglang:num_decode_transfer_queue_reqs{priority=""}
    when: periodic
    if: *split
    note: On a decode node it includes requests that wait for their prefill.
  adapters: {value: sglang:lora_pool_slots_used, when: periodic, note: Only those of the running batch.}
  adapter_slots: {value: sglang:lora_pool_slots_total, when: start}
  waiting:
    - value: >-
        sglang:num_queue_reqs{priority=""}
        + sglang:num_prefill_*_queue_reqs{priority=""} + sglang:num_decode_*_queue_reqs{priority=""}
      when: periodic
      if: *split
    - {value: 'sglang:num_queue_reqs{priority=""}', when: periodic}
    - {value: sglang:num_requests_waiting, when: periodic}
  kv_usage: {value: sglang:token_usage, when: periodic, note: 'Rounded to 1%. Of several ranks, the fullest.'}
  kv_capacity: {value: sglang:max_total_num_tokens, when: start}
  spec_acceptance: {value: sglang:spec_accept_rate, ignore: [0], when: periodic}

settings:
  --context-length: sglang:context_len
  --page-size: sglang:page_size
  --max-loras-per-batch: sglang:lora_pool_slots_total

hints:
  queue_time: SGLang has it from 0.5.3
  prefill_time: SGLang has it from 0.5.3
  preemptions: SGLang counts retractions from 0.5.7, and writes the series at the first
  prefix_hits: SGLang counts cached tokens from 0.4.4; its cache_hit_rate gauge keeps falling to 0, so it is not used
  kv_transfer_time: only a prefill node has it, when prefill and decode are split
  kv_waiting: prefill and decode are not split
  adapters: LoRA is off; --enable-lora switches it on
  kv_capacity: SGLang has it from 0.5.6
  batch_limit: it is the value of --max-running-requests, which the metrics leave out
  errors: SGLang has it from 0.5.7
  rejections: SGLang has it from 0.5.7
  accepted_tokens: speculative decoding is off, or SGLang is older than 0.5.4; --speculative-algorithm switches it on

remedies:
  load: Raise --max-running-requests if the KV cache has room, and bound the queue with --max-queued-requests.
  long-prompts: Cap prompts with --context-length.
  kv-pressure: Raise --mem-fraction-static or --schedule-conservativeness, or set --kv-cache-dtype.
  long-answers: Raise --max-running-requests if the KV cache has room.
  adapter-slots: Raise --max-loras-per-batch.
  front-end: Raise --tokenizer-worker-num.
  cache-miss: Check that --disable-radix-cache is not set.
  prefill-stall: Lower --chunked-prefill-size, and set --enable-mixed-chunk.
  bandwidth: Lower --max-running-requests, or set --kv-cache-dtype.
  spec-decode: Drop --speculative-algorithm.
