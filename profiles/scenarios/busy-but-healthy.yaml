version: 1
description: Traffic doubles, and the replicas take it in their stride.
causes: none
replicas: 2
faults:
  - at: 90 s
    for: 75 s
    settings: {rate: 4}
