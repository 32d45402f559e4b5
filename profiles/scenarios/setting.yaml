version: 1
description: A rollout drains the first replica and brings it back with far less GPU memory, which leaves a tiny KV pool.
causes: setting
replicas: 3
duration: 270 s
settings: {rate: 2.5, user-tokens: 500, output-tokens: 200}
faults:
  - {at: 90 s, for: 15 s, replica: 0, settings: {draining: true}}
  - {at: 105 s, for: 12 s, replica: 0, settings: {down: true}}
  - {at: 105 s, for: 24 h, replica: 0, settings: {memory-share: 40%}}
