version: 1
description: Traffic triples behind a router with flow control. Requests wait there, and the engines' own TTFT stays short.
causes: load
replicas: 2
router: true
gpu: h100
settings: {rate: 7, max-batch: 20}
faults:
  - at: 90 s
    for: 75 s
    settings: {rate: 21}
