version: 1
name: Dynamo worker
engine: dynamo
priority: 20
detect: [dynamo_component_*]
# A worker carries the series of the engine inside it, and a few of its own.
extends: [vllm, sglang, trtllm]
aliases: {"": ""}
signals:
  kv_usage: {value: dynamo_component_gpu_cache_usage_percent, when: step, unless: [vllm:*, sglang:*], note: 'Despite its name, it is 0 to 1.'}
  uptime: dynamo_component_uptime_seconds
