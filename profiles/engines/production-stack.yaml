version: 1
name: production-stack router
# It writes series with vLLM's prefix, even vllm:num_requests_running.
priority: 30
detect: [router_cpu_usage_percent, vllm:healthy_pods_total]
labels:
  serves: [model]
role: router

signals:
  e2e: {histogram: 'vllm:request_latency_seconds{status!="error"}', when: finish, appears-on-use: true}
  received: {value: vllm:num_incoming_requests_total, when: arrive}
  requests: {value: vllm:request_latency_seconds_count, when: finish, appears-on-use: true}
  errors:
    value: 'optional(vllm:request_latency_seconds_count{status="error"})'
    when: finish
    appears-on-use: true
    estimated: true
    note: It includes the client's own mistakes, since any status from 400 counts.
  running:
    value: vllm:num_requests_running
    when: arrive
    estimated: true
    note: Requests in flight. One that ended in an exception is never taken off, so it can drift upwards.
  start_time: process_start_time_seconds

hints:
  waiting: &none this router holds no queue
  queue_time: *none
  ttft: &engines only the engines have it; watch them too
  itl: *engines
  prefill_time: *engines
  kv_usage: *engines
  kv_capacity: *engines
  preemptions: *engines
  prefix_hits: *engines
  prompt_tokens: &streams this router counts no tokens of a stream; watch the engines too
  output_tokens: *streams
