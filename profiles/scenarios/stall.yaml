version: 1
description: An engine hangs, and goes on serving its metrics.
causes: stall
faults:
  - at: 90 s
    for: 50 s
    settings: {stalled: true}
