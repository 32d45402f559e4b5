version: 1
description: A timestamp appears at the head of the system prompt.
causes: cache-miss
settings: {prefix-tokens: 2000, user-tokens: 130}
faults:
  - at: 90 s
    for: 75 s
    settings: {shared: 0%}
