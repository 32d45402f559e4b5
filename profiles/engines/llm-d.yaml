version: 1
name: llm-d picker
tested-on: recordings of a picker with the old names and no flow control
priority: 30
detect: [llm_d_epp_*, inference_pool_*, inference_extension_*, inference_objective_*]
aliases: {inference_model_: inference_objective_}
labels:
  serves: [target_model_name]
role: router

# From 0.9 each figure is written twice. The first name that is there is used, so they are never added.
signals:
  ttft:
    histogram: 'llm_d_epp_request_ttft_seconds{streaming="true"}'
    when: finish
    appears-on-use: true
    note: Streaming requests only. It includes the wait in the picker's own queue.
  queue_time:
    - {histogram: 'llm_d_epp_flow_control_request_queue_duration_seconds{outcome!~"Rejected.*"}', when: admit}
    - {histogram: 'inference_extension_flow_control_request_queue_duration_seconds{outcome!~"Rejected.*"}', when: admit}
  itl: {histogram: llm_d_epp_request_streaming_itl_seconds, when: chunk, note: The gaps between chunks of the answer.}
  tpot: {histogram: llm_d_epp_request_streaming_tpot_seconds, when: finish}
  # A call that names no model, such as a health check, is timed too.
  e2e:
    - {histogram: 'llm_d_epp_request_duration_seconds{model_name!=""}', when: finish, appears-on-use: true}
    - {histogram: 'inference_objective_request_duration_seconds{model_name!=""}', when: finish}

  # request_total counts only what is dispatched, so with flow control it stays flat in an overload.
  received:
    - {value: llm_d_epp_flow_control_requests_total, when: admit, note: &left 'Counted on leaving the queue, so the growth of the queue is added.'}
    - {value: llm_d_epp_flow_control_request_queue_duration_seconds_count, when: admit, note: *left}
    - {value: inference_extension_flow_control_request_queue_duration_seconds_count, when: admit, note: *left}
    - {value: llm_d_epp_request_total, when: arrive}
    - {value: inference_objective_request_total, when: arrive}
  requests:
    - {value: 'llm_d_epp_request_duration_seconds_count{model_name!=""}', when: finish, appears-on-use: true}
    - {value: 'inference_objective_request_duration_seconds_count{model_name!=""}', when: finish}
  errors:
    - {value: 'optional(llm_d_epp_request_error_total{error_code=~"ModelServerError|Internal|Unknown"})', when: finish, appears-on-use: true}
    - {value: 'optional(inference_objective_request_error_total{error_code=~"ModelServerError|Internal|Unknown"})', when: finish}
  rejections:
    - {value: 'optional(llm_d_epp_flow_control_requests_total{outcome=~"Rejected.*|EvictedTTL|EvictedNoEndpoints"})', when: admit}
    - value: 'optional(llm_d_epp_flow_control_request_queue_duration_seconds_count{outcome=~"Rejected.*|EvictedTTL|EvictedNoEndpoints"})'
      when: admit
    - value: 'optional(inference_extension_flow_control_request_queue_duration_seconds_count{outcome=~"Rejected.*|EvictedTTL|EvictedNoEndpoints"})'
      when: admit
    - {value: 'optional(llm_d_epp_request_error_total{error_code=~".*ResourceExhausted|ServiceUnavailable"})', when: arrive, appears-on-use: true}
    - {value: 'optional(inference_objective_request_error_total{error_code=~".*ResourceExhausted|ServiceUnavailable"})', when: arrive}

  running:
    - {value: llm_d_epp_request_running, when: admit, appears-on-use: true, note: &in-flight 'Requests in flight, which includes any that wait at an engine.'}
    - {value: inference_objective_running_requests, when: admit, note: *in-flight}
  waiting:
    - {value: llm_d_epp_flow_control_queue_size, when: arrive, note: &own The picker's queue. Each engine has one of its own.}
    - {value: inference_extension_flow_control_queue_size, when: arrive, note: *own}
    - value: '0'
      when: arrive
      note: The queue's series goes when nobody has waited for a while.
      if:
        - llm_d_epp_flow_control_pool_saturation
        - llm_d_epp_flow_control_request_queue_duration_seconds_count
        - inference_extension_flow_control_pool_saturation
        - inference_extension_flow_control_request_queue_duration_seconds_count
  start_time: process_start_time_seconds

hints:
  waiting: &off the picker holds no queue unless the feature gate flowControl is set
  queue_time: *off
  prefill_time: &engines only the engines have it; watch them too
  kv_usage: *engines
  kv_capacity: *engines
  preemptions: *engines
  prefix_hits: *engines
  prompt_length: &tokens the picker can record one answer's tokens many times over; watch the engines too
  output_length: *tokens
  prompt_tokens: *tokens
  output_tokens: *tokens
