version: 1
description: The router sends most requests to one replica.
causes: routing-skew
replicas: 4
settings: {max-batch: 20}
faults:
  - at: 90 s
    for: 75 s
    replica: 2
    settings: {weight: 16}
