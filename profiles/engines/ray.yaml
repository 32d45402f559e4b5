version: 1
name: Ray Serve
priority: 20
detect: [ray_vllm:*]
extends: [vllm]
# ray_vllm:NAME until September 2025, and ray_vllm_NAME after.
aliases: {"ray_vllm:": "vllm:"}
labels:
  # A restart makes a new worker, which is then a new replica.
  replica: [WorkerId]
# Ray Serve takes vLLM's settings as engine_kwargs of its LLMConfig, and has an HTTP server of its own.
remedies:
  load: &batch Raise max_num_seqs in engine_kwargs if the KV cache has room.
  long-answers: *batch
  long-prompts: Cap prompts with max_model_len, or spread prefill with tensor_parallel_size, in engine_kwargs.
  kv-pressure: In engine_kwargs, raise gpu_memory_utilization, set kv_cache_dtype to fp8, or lower max_model_len.
  adapter-slots: Raise max_loras in engine_kwargs.
  front-end: ""
  cache-miss: Check that enable_prefix_caching is still on in engine_kwargs.
  prefill-stall: Lower max_num_batched_tokens, or set long_prefill_token_threshold, in engine_kwargs.
  bandwidth: Lower max_num_seqs, or set kv_cache_dtype to fp8, in engine_kwargs.
  spec-decode: Drop speculative_config from engine_kwargs, or give it a draft model that suits this traffic.
