version: 1
description: The engine is restarted, and comes back with a cold prefix cache.
causes: restart
settings: {prefixes: 24, prefix-tokens: 2000}
faults:
  - at: 90 s
    for: 12 s
    settings: {down: true}
