version: 1
description: Conversations carry a long shared context. It is cached, but every step must read it.
causes: bandwidth
settings: {rate: 1.6, prefixes: 1, prefix-tokens: 1000}
faults:
  - at: 90 s
    for: 75 s
    settings: {prefix-tokens: 15000}
