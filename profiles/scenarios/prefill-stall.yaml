version: 1
description: A huge prompt comes every ten seconds, and prefill is not chunked.
causes: prefill-stall
settings: {step-tokens: 32768}
faults:
  - at: 90 s
    for: 75 s
    settings: {huge-prompt-every: 10 s}
