version: 1
name: SGLang 0.3.5
engine: sglang
priority: 5
# Later releases use the label `name` for functions, so this one has a profile of its own.
detect: ['sglang:num_requests_running{name!=""}']
extends: [sglang]
labels:
  model: [name]
anchors: [sglang:num_requests_running]

signals:
  queue_time: {histogram: sglang:waiting_request_latency_seconds, when: finish}
  prompt_length: {histogram: sglang:request_prompt_tokens, when: finish}
  output_length: {histogram: sglang:request_generation_tokens, when: finish}
  batch_limit: {value: sglang:max_running_requests, when: start}
  prefix_hit_rate: {value: sglang:cache_hit_rate / 100, when: periodic, note: A lifetime average.}
