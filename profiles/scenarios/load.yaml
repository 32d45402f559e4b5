version: 1
description: Three times the requests, against a batch limit.
causes: load
replicas: 2
settings: {rate: 2.2, max-batch: 20}
faults:
  - at: 90 s
    for: 75 s
    settings: {rate: 7.5}
