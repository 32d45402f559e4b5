# The simulator's series, cut down to what TGI exposes: no TTFT, KV use, prefix hits or preemptions, and late tokens.
name: Like TGI
detect: [vllm:num_requests_running]
labels: {model: [model_name]}
signals:
  queue_time: {histogram: vllm:request_queue_time_seconds, when: finish}
  prefill_time: {histogram: vllm:request_prefill_time_seconds, when: finish}
  itl: {histogram: vllm:inter_token_latency_seconds, when: step}
  tpot: {histogram: vllm:request_time_per_output_token_seconds, when: finish}
  e2e: {histogram: vllm:e2e_request_latency_seconds, when: finish}
  prompt_length: {histogram: vllm:request_prompt_tokens, when: finish}
  output_length: {histogram: vllm:request_generation_tokens, when: finish}
  requests: {value: vllm:request_success_total, when: finish}
  errors: {value: 'vllm:request_success_total{finished_reason="error"}', when: finish}
  prompt_tokens: {value: vllm:request_prompt_tokens_sum, when: finish}
  output_tokens: {value: vllm:request_generation_tokens_sum, when: finish}
  steps: {value: vllm:iteration_tokens_total_count, when: step}
  running: {value: vllm:num_requests_running, when: step}
  waiting: {value: vllm:num_requests_waiting, when: step}
