version: 1
description: Three small replicas with nothing wrong, and little to spare.
causes: none
replicas: 3
variation: 0%
gpu-refresh: 5 s
settings: {rate: 2, prefixes: 2, prefix-tokens: 1500, max-batch: 40, kv-tokens: 24000, step-tokens: 32768, huge-prompt-tokens: 12000}
