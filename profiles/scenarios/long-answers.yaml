version: 1
description: A release switches reasoning on, and answers grow five times as long. The KV pool has room, but the batch fills.
causes: long-answers
replicas: 2
settings: {max-batch: 24}
faults:
  - at: 90 s
    for: 75 s
    settings: {output-tokens: 650}
