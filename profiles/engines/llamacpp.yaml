version: 1
name: llama.cpp
tested-on: a live b9222, also in router mode; scrapes of b6191
detect: [llamacpp:*]
greeting: {path: /v1/models, text: '"owned_by":"llamacpp"'}
version-page: {path: /props, field: build_info}
enable: Start llama-server with --metrics.
digits: 6
labels: {model: [model]}

# In router mode a request for a model's page loads the model, unless it says autoload=false. It wakes one that sleeps
# even then, so only those that the list calls loaded are asked.
model-pages:
  greeting: {path: /props, text: '"role":"router"'}
  list: /v1/models
  items: /data
  name: /id
  state: /status/value
  failed: /status/failed
  awake: [loaded]
  parameter: model
  query: {autoload: "false"}

# The two tokens-per-second gauges are lifetime averages that keep their value when idle, so the counters are used.
signals:
  tpot:
    sum: llamacpp:tokens_predicted_seconds_total
    count: llamacpp:tokens_predicted_total
    when: finish
    estimated: true
    note: Generation time over generated tokens. It rises with concurrency too.
  prompt_tokens: {value: llamacpp:prompt_tokens_total, when: first, note: Cached tokens are left out.}
  prefill_seconds: {value: llamacpp:prompt_seconds_total, when: first}
  output_tokens:
    value: llamacpp:tokens_predicted_total
    when: finish
    note: While no request has ended, it is estimated as steps times running. A request that its client drops is never counted.
  steps: {value: llamacpp:n_decode_total, when: step}
  prefix_hits: {value: llamacpp:prompt_tokens_cached_total, when: first}
  prefix_queries: {value: llamacpp:prompt_tokens_cached_total + llamacpp:prompt_tokens_total, when: first}
  running: {value: llamacpp:requests_processing, when: step}
  waiting: {value: llamacpp:requests_deferred, when: step}
  batch_size: {value: llamacpp:requests_processing, when: step}
  kv_usage: {value: llamacpp:kv_cache_usage_ratio, when: step}

hints:
  ttft: llama.cpp has no latency histograms; a probe measures it
  itl: llama.cpp has no latency histograms; a probe measures it
  e2e: llama.cpp has no latency histograms; a probe measures it
  batch_limit: it is the value of --parallel, which the metrics leave out

remedies:
  load: Raise --parallel, and --ctx-size with it.
  long-prompts: Cap prompts with --ctx-size, or raise --ubatch-size.
  prefill-stall: Lower --batch-size.
