version: 1
description: A proxy in front of two healthy replicas begins to delay requests and to buffer their streams.
causes: gateway
replicas: 2
gateway: true
faults:
  - at: 90 s
    for: 10 min
    settings: {gateway-delay: 400 ms, gateway-buffer: 4096}
