version: 1
description: One host runs short of CPU, and its GPU waits between steps.
causes: host-bound
replicas: 3
faults:
  - at: 90 s
    for: 75 s
    replica: 1
    settings: {host-delay: 40 ms}
