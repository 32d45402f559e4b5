version: 1
description: A leak uses up the GPU memory, and the engine dies and starts again.
settings: {prefixes: 24, prefix-tokens: 2000}
faults:
  - at: 90 s
    for: 75 s
    settings: {leak: 0.08}
