version: 1
name: Triton
tested-on: a scrape of the TensorRT-LLM back end; an abridged one of the vLLM back end
priority: 10
detect:
  - nv_inference_*
  - nv_trt_llm_*
  - 'vllm:prompt_tokens_total{version!="",model_name=""}'
greeting: {path: /v2, text: '"name":"triton"'}
version-page: {path: /v2, field: version}
enable: Triton serves its metrics on a port of their own, 8002 by default; give that address.
labels:
  model: [model]
# One request is counted under the ensemble and under each of its steps. The LLM is the model that has these series.
anchors: [nv_trt_llm_*, vllm:*]
# Some builds have neither. Then the LLM is what is left without the ways in and the steps around it.
steps: ['nv_inference_*{model=~"ensemble|.*_bls|.*(pre|post)_?proc.*|.*tokeni[sz]er"}']

# Triton's own durations are microseconds. A selector that names the model label reaches the ensemble's series;
# when clients call the LLM directly, those stand still and the LLM's own are used.
signals:
  ttft:
    - {histogram: vllm:time_to_first_token_seconds, when: first}
    - histogram: 'nv_inference_first_response_histogram_ms{model=~"ensemble|.*_bls"}'
      scale: 0.001
      when: first
      or-next: true
      note: &first-response The time to the first response, which is TTFT only for a request that streams.
    - {histogram: nv_inference_first_response_histogram_ms, scale: 0.001, when: first, note: *first-response}
  itl: {histogram: vllm:time_per_output_token_seconds, when: chunk, note: 'Despite its name, this series holds each gap.'}
  e2e:
    - {histogram: vllm:e2e_request_latency_seconds, when: finish}
    - sum: 'nv_inference_request_duration_us{model=~"ensemble|.*_bls"} / 1e6'
      count: 'nv_inference_request_success{model=~"ensemble|.*_bls"}'
      when: finish
      or-next: true
    - {sum: nv_inference_request_duration_us / 1e6, count: nv_inference_request_success, when: finish}
    - {sum: nv_inference_request_summary_us_sum / 1e6, count: nv_inference_request_summary_us_count, when: finish}
  queue_time:
    - sum: nv_inference_queue_duration_us / 1e6
      count: nv_inference_request_success
      when: finish
      unless: vllm:*
      note: &own-queue Triton's own queue. The engine behind it has another, which is not timed.
    - sum: nv_inference_queue_summary_us_sum / 1e6
      count: nv_inference_queue_summary_us_count
      when: finish
      unless: vllm:*
      note: *own-queue
  prompt_length:
    - {histogram: vllm:request_prompt_tokens, when: finish}
    - {histogram: nv_llm_input_token_len, when: finish}
  output_length:
    - {histogram: vllm:request_generation_tokens, when: finish}
    - {histogram: nv_llm_output_token_len, when: finish}

  requests:
    - {value: vllm:e2e_request_latency_seconds_count, when: finish}
    - {value: 'nv_inference_request_success{model=~"ensemble|.*_bls"}', when: finish, or-next: true}
    - {value: nv_inference_request_success, when: finish}
  errors:
    - {value: 'nv_inference_request_failure{model=~"ensemble|.*_bls",reason!~"REJECTED|CANCELED"}', when: finish, or-next: true}
    - {value: 'nv_inference_request_failure{reason!~"REJECTED|CANCELED"}', when: finish}
  rejections: {value: 'nv_inference_request_failure{reason="REJECTED"}', when: finish}
  prompt_tokens:
    - {value: vllm:prompt_tokens_total, when: step}
    - {value: nv_llm_input_token_len_sum, when: finish}
  output_tokens:
    - {value: vllm:generation_tokens_total, when: step}
    - {value: nv_llm_output_token_len_sum, when: finish}
  steps: {value: 'nv_trt_llm_general_metrics{general_type="iteration_counter"}', when: step}

  running: {value: 'nv_trt_llm_request_metrics{request_type="active"}', when: step}
  batch_size: {value: 'nv_trt_llm_request_metrics{request_type="scheduled"}', when: step}
  batch_limit: {value: 'nv_trt_llm_request_metrics{request_type="max"}', when: start}
  waiting:
    - {value: 'nv_trt_llm_request_metrics{request_type="waiting"} + nv_inference_pending_request_count', when: step}
    - {value: 'nv_trt_llm_request_metrics{request_type="waiting"}', when: step}
    - value: nv_inference_pending_request_count
      when: arrive
      estimated: true
      unless: vllm:*
      note: Requests that wait for the back end. This build does not report the engine's own queue.
  swapped: {value: 'nv_trt_llm_inflight_batcher_metrics{inflight_batcher_specific_metric="paused_requests"}', when: step}
  kv_usage:
    value: >-
      nv_trt_llm_kv_cache_block_metrics{kv_cache_block_type="used"}
      / nv_trt_llm_kv_cache_block_metrics{kv_cache_block_type="max"}
    when: step
  kv_capacity:
    value: >-
      nv_trt_llm_kv_cache_block_metrics{kv_cache_block_type="max"}
      * nv_trt_llm_kv_cache_block_metrics{kv_cache_block_type="tokens_per"}
    when: start

hints:
  ttft: start Triton with --metrics-config histogram_latencies=true; for the vLLM back end, set REPORT_CUSTOM_METRICS to true
  itl: &vllm-only only the vLLM back end has it, with the model parameter REPORT_CUSTOM_METRICS set to true
  tpot: *vllm-only
  running: &trt-only only the TensorRT-LLM back end reports it
  waiting: *trt-only
  kv_usage: *trt-only
  kv_capacity: *trt-only
  batch_limit: *trt-only

# Each back end has its own settings, and an unknown one gets no advice.
remedies:
  load:
    - {if: vllm:*, text: Raise max_num_seqs in model.json if the KV cache has room.}
    - if: &trt [nv_trt_llm_*, 'nv_inference_*{model="tensorrt_llm"}']
      text: Raise triton_max_batch_size in config.pbtxt if the KV cache has room, and bound the queue with max_queue_size.
  kv-pressure:
    - {if: vllm:*, text: Raise gpu_memory_utilization or lower max_model_len in model.json.}
    - {if: *trt, text: Raise kv_cache_free_gpu_mem_fraction in config.pbtxt.}
  cache-miss:
    - {if: vllm:*, text: Check that enable_prefix_caching is on in model.json.}
    - {if: *trt, text: Check that enable_kv_cache_reuse is on in config.pbtxt.}
  prefill-stall:
    - {if: vllm:*, text: Lower max_num_batched_tokens in model.json.}
    - {if: *trt, text: Set enable_chunked_context in config.pbtxt.}
