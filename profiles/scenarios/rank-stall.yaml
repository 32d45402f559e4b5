version: 1
description: One of four data-parallel ranks hangs. The others go on, so the address as a whole still makes tokens.
causes: stall
ranks: 4
settings: {rate: 8}
faults:
  - at: 90 s
    for: 75 s
    rank: 2
    settings: {stalled: true}
