version: 1
description: One replica goes down and stays down.
causes: unreachable
replicas: 3
settings: {rate: 1.5}
faults:
  - at: 90 s
    for: 24 h
    replica: 1
    settings: {down: true}
