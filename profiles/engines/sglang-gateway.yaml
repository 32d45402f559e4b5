version: 1
name: SGLang gateway
priority: 30
detect: [smg_*]
labels:
  serves: [model]
role: router

signals:
  ttft: {histogram: smg_router_ttft_seconds, when: finish}
  tpot: {histogram: smg_router_tpot_seconds, when: finish}
  e2e: {histogram: smg_router_request_duration_seconds, when: finish, appears-on-use: true}
  received:
    - {value: 'smg_router_requests_total + optional(smg_http_rate_limit_total{result="rejected"})', when: arrive, note: &queue A request in its queue is counted only when it leaves.}
    - {value: smg_router_requests_total, when: arrive, note: *queue}
  requests: {value: smg_router_request_duration_seconds_count, when: finish, appears-on-use: true}
  errors: {value: 'optional(smg_router_request_errors_total{error_type!="validation_error"})', when: finish, appears-on-use: true}
  rejections: {value: 'optional(smg_http_rate_limit_total{result="rejected"})', when: arrive}
  running:
    value: smg_worker_requests_active
    when: admit
    estimated: true
    note: Requests in flight at its workers. Where prefill and decode are split, one can count on both.

hints:
  ttft: &grpc the gateway measures it only for gRPC workers
  tpot: *grpc
  waiting: &no-gauge the gateway does not report its queue
  queue_time: *no-gauge
  rejections: the gateway refuses requests only with --max-concurrent-requests
  itl: &engines only the engines have it; watch them too
  prefill_time: *engines
  output_tokens: *engines
  kv_usage: *engines
  kv_capacity: *engines
  preemptions: *engines
  prefix_hits: *engines
