# The simulator's series, cut down to what SGLang 0.5 exposes.
name: Like SGLang
detect: [vllm:num_requests_running]
labels: {model: [model_name]}
signals:
  ttft: {histogram: vllm:time_to_first_token_seconds, when: first}
  queue_time: {histogram: vllm:request_queue_time_seconds, when: finish}
  prefill_time: {histogram: vllm:request_prefill_time_seconds, when: finish}
  itl: {histogram: vllm:inter_token_latency_seconds, when: chunk}
  e2e: {histogram: vllm:e2e_request_latency_seconds, when: finish}
  prompt_length: {histogram: vllm:request_prompt_tokens, when: finish}
  output_length: {histogram: vllm:request_generation_tokens, when: finish}
  requests: {value: vllm:request_success_total, when: finish}
  errors: {value: 'vllm:request_success_total{finished_reason="error"}', when: finish}
  prompt_tokens: {value: vllm:prompt_tokens_total, when: step}
  output_tokens: {value: vllm:generation_tokens_total, when: step}
  preemptions: {value: vllm:num_preemptions_total, when: step}
  prefix_hits: {value: vllm:prefix_cache_hits_total, when: step}
  prefix_queries: {value: vllm:prefix_cache_queries_total, when: step}
  running: {value: vllm:num_requests_running, when: periodic}
  waiting: {value: vllm:num_requests_waiting, when: periodic}
  kv_usage: {value: vllm:kv_cache_usage_perc, when: periodic}
  draft_tokens: {value: vllm:spec_decode_num_draft_tokens_total, when: periodic}
  accepted_tokens: {value: vllm:spec_decode_num_accepted_tokens_total, when: periodic}
