version: 1
description: Clients go from three LoRA adapters to eight, and the engines have slots for four.
causes: adapter-slots
replicas: 2
settings: {adapters: 3, adapter-slots: 4, prefixes: 1}
faults:
  - at: 90 s
    for: 75 s
    settings: {adapters: 8}
