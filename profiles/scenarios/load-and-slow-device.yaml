version: 1
description: Traffic triples against a batch limit, and then one GPU overheats.
causes: [load, slow-device]
replicas: 4
settings: {rate: 1.5, max-batch: 14}
faults:
  - {at: 90 s, for: 75 s, settings: {rate: 4.6}}
  - {at: 100 s, for: 65 s, replica: 3, settings: {clock: 42%}}
