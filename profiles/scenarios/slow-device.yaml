version: 1
description: One GPU overheats and loses more than half of its clock.
causes: slow-device
replicas: 3
faults:
  - at: 90 s
    for: 75 s
    replica: 1
    settings: {clock: 42%}
