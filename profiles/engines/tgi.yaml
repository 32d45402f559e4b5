version: 1
name: TGI
tested-on: a scrape of 3.x
detect: [tgi_*]

# A family appears only once it has been used. tgi_batch_decode_duration is token-to-text work, and
# tgi_request_count counts a chat request twice, so neither is used.
signals:
  queue_time: {histogram: tgi_request_queue_duration, when: finish, appears-on-use: true, note: Successful requests only.}
  prefill_time:
    histogram: tgi_batch_inference_duration{method="prefill"}
    when: step
    estimated: true
    appears-on-use: true
    note: The time of a prefill step, which may hold several prompts or a part of one.
  itl:
    histogram: tgi_batch_inference_duration{method="decode"}
    when: step
    estimated: true
    appears-on-use: true
    note: The time of a decode step. Pauses for other requests' prefill are left out.
  tpot:
    histogram: tgi_request_mean_time_per_token_duration
    when: finish
    estimated: true
    appears-on-use: true
    note: Inference time over generated tokens, so prefill is included.
  e2e: {histogram: tgi_request_duration, when: finish, appears-on-use: true}
  prompt_length: {histogram: tgi_request_input_length, when: arrive, appears-on-use: true}
  output_length: {histogram: tgi_request_generated_tokens, when: finish, appears-on-use: true}

  requests:
    - {value: 'tgi_request_success + optional(tgi_request_failure{err!~"overloaded|validation|template"})', when: finish}
    - {value: tgi_request_success, when: finish, appears-on-use: true}
  errors: {value: 'optional(tgi_request_failure{err=~"generation|incomplete"})', when: finish, appears-on-use: true}
  rejections: {value: 'optional(tgi_request_failure{err=~"overloaded|validation|template"})', when: arrive, appears-on-use: true}
  prompt_tokens: {value: tgi_request_input_length_sum, when: arrive, appears-on-use: true}
  output_tokens: {value: tgi_request_generated_tokens_sum, when: finish, appears-on-use: true}
  steps: {value: tgi_batch_inference_duration_count, when: step, appears-on-use: true}

  running: &running {value: tgi_batch_current_size, when: step, appears-on-use: true}
  batch_size: *running
  waiting: {value: tgi_queue_size, when: arrive, appears-on-use: true}
  kv_capacity: {value: tgi_batch_max_total_tokens, when: start}

hints:
  kv_usage: TGI reports the tokens that a batch reserves, and not those in use
  batch_limit: it is the value of --max-batch-size, which the metrics leave out

remedies:
  load: Raise --max-batch-size and --max-concurrent-requests if memory has room.
  long-prompts: Cap prompts with --max-input-tokens.
  kv-pressure: Raise --cuda-memory-fraction, set --kv-cache-dtype, or lower --max-total-tokens.
  prefill-stall: Lower --max-batch-prefill-tokens.
  bandwidth: Lower --max-batch-size, or set --kv-cache-dtype.
  spec-decode: Set --speculate 0.
