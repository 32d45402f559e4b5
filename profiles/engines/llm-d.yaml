version: 1
name: llm-d picker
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
  e2e:
    - {histogram: llm_d_epp_request_duration_seconds, when: finish, appears-on-use: true}
    - {histogram: inference_objective_request_duration_seconds, when: finish}
  prompt_length:
    - {histogram: llm_d_epp_request_input_tokens, when: finish, note: &usage Only answers that carry their usage are counted.}
    - {histogram: inference_objective_input_tokens, when: finish, note: *usage}
  output_length:
    - {histogram: llm_d_epp_request_output_tokens, when: finish, note: *usage}
    - {histogram: inference_objective_output_tokens, when: finish, note: *usage}

  # request_total counts only what is dispatched, so with flow control it stays flat in an overload.
  received:
    - {value: llm_d_epp_flow_control_requests_total, when: admit, note: &left 'Counted on leaving the queue, so the growth of the queue is added.'}
    - {value: llm_d_epp_flow_control_request_queue_duration_seconds_count, when: admit, note: *left}
    - {value: inference_extension_flow_control_request_queue_duration_seconds_count, when: admit, note: *left}
    - {value: llm_d_epp_request_total, when: arrive}
    - {value: inference_objective_request_total, when: arrive}
  requests:
    - {value: llm_d_epp_request_duration_seconds_count, when: finish, appears-on-use: true}
    - {value: inference_objective_request_duration_seconds_count, when: finish}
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
  prompt_tokens:
    - {value: llm_d_epp_request_input_tokens_sum, when: finish, note: *usage}
    - {value: inference_objective_input_tokens_sum, when: finish, note: *usage}
  output_tokens:
    - {value: llm_d_epp_request_output_tokens_sum, when: finish, note: *usage}
    - {value: inference_objective_output_tokens_sum, when: finish, note: *usage}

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
