version: 1
description: Four replicas meet one classic fault after another.
replicas: 4
duration: 14 min
repeat: true
gpu-refresh: 5 s
settings: {rate: 2.2, kv-tokens: 24000, max-batch: 48, prefixes: 6}
faults:
  - {at: 30 s, for: 50 s, replica: 2, settings: {output-tokens: 750}}
  - {at: 220 s, for: 50 s, replica: 1, settings: {user-tokens: 1800}}
  - {at: 340 s, for: 12 s, replica: 3, settings: {down: true}}
  - {at: 450 s, for: 50 s, settings: {rate: 13}}
  - {at: 660 s, for: 60 s, replica: 0, settings: {clock: 45%}}
