version: 1
name: Dynamo
tested-on: an abridged scrape of the front end
priority: 30
detect: [dynamo_frontend_*, nv_llm_http_service_*]
aliases: {nv_llm_http_service_: dynamo_frontend_}
labels:
  model: [model]
# A request for a model that is not registered is counted under this name.
anchors: ['dynamo_frontend_*{model!="unknown_model"}']
role: router

signals:
  ttft: {histogram: dynamo_frontend_time_to_first_token_seconds, when: first}
  itl:
    histogram: dynamo_frontend_inter_token_latency_seconds
    when: periodic
    note: It is written every 64 tokens, and each gap is divided among the tokens that ended it.
  e2e: {histogram: dynamo_frontend_request_duration_seconds, when: finish}
  prompt_length: {histogram: dynamo_frontend_input_sequence_tokens, when: first}
  output_length: {histogram: dynamo_frontend_output_sequence_tokens, when: finish}

  received: {value: dynamo_frontend_requests_started_total, when: arrive}
  requests:
    - {value: dynamo_frontend_requests_total, when: finish}
    - {value: dynamo_frontend_request_duration_seconds_count, when: finish}
  errors:
    value: 'optional(dynamo_frontend_requests_total{status="error",error_type!~"validation|not_found|overload|cancelled"})'
    when: finish
  rejections: {value: dynamo_frontend_model_rejection_total, when: arrive}
  prompt_tokens: {value: dynamo_frontend_input_sequence_tokens_sum, when: first}
  output_tokens:
    - {value: dynamo_frontend_output_tokens_total, when: chunk}
    - {value: dynamo_frontend_output_sequence_tokens_sum, when: finish}
  prefix_hits: {value: dynamo_frontend_cached_tokens_sum, when: finish}
  prefix_queries: {value: dynamo_frontend_input_sequence_tokens_sum, when: first}

  # "In flight" is waiting and running together. "Queued" includes the requests in prefill, so it is no queue.
  running:
    - value: dynamo_frontend_active_requests - dynamo_frontend_router_queue_pending_requests
      when: arrive
      estimated: true
      note: &in-flight Requests in flight, which includes any that wait at a worker.
    - {value: dynamo_frontend_active_requests, when: arrive, estimated: true, note: *in-flight}
    - {value: dynamo_frontend_inflight_requests, when: arrive, estimated: true, note: *in-flight}
    - {value: dynamo_frontend_inflight_requests_total, when: arrive, estimated: true, note: *in-flight}
  waiting:
    value: dynamo_frontend_router_queue_pending_requests
    when: arrive
    note: The router's queue. Each worker has one of its own.

# The front end's limits are those of one worker and not of the fleet behind it, so they are not used.
hints:
  queue_time: &workers only the workers have it; set DYN_SYSTEM_PORT on them and watch that port
  prefill_time: *workers
  waiting: *workers
  kv_usage: *workers
  kv_capacity: *workers
  preemptions: *workers
  batch_limit: *workers

# It sees the same requests as its workers, so a fleet's totals leave it out when they are watched too.
in-front-of: [dynamo-worker]
