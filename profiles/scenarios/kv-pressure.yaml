version: 1
description: Answers grow five times as long and fill a small KV pool.
causes: kv-pressure
settings: {kv-tokens: 21000, max-batch: 128}
faults:
  - at: 90 s
    for: 75 s
    settings: {output-tokens: 650}
