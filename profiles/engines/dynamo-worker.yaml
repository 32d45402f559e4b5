version: 1
name: Dynamo worker
engine: dynamo
priority: 20
detect: [dynamo_component_*]
# A worker carries the series of the engine inside it, and a few of its own.
extends: [vllm, sglang, trtllm]
aliases: {"": ""}
# "backend" stands for a decode worker and for one that does both, so there the engine's own series decide.
role:
  - {is: prefill, if: ['dynamo_component_*{dynamo_component="prefill"}', 'vllm:*{dynamo_component="prefill"}'], unless: 'sglang:*{engine_type="prefill"}'}
  - {is: decode, if: ['dynamo_component_*{dynamo_component="decode"}', 'vllm:*{dynamo_component="decode"}']}
signals:
  kv_usage: {value: dynamo_component_gpu_cache_usage_percent, when: step, unless: [vllm:*, sglang:*], note: 'Despite its name, it is 0 to 1.'}
  uptime: dynamo_component_uptime_seconds
