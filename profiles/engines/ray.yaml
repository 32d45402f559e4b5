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
