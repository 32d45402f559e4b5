version: 1
description: One of two replicas dies. The other gets all the traffic, and queues.
causes: unreachable
replicas: 2
variation: 5%
settings: {rate: 6.5, max-batch: 48}
faults:
  - at: 90 s
    for: 24 h
    replica: 1
    settings: {down: true}
