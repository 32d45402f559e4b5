version: 1
description: Requests begin to carry images, and the API server's one core cannot prepare them as fast as they come.
causes: front-end
settings: {rate: 4, request-cpu: 15 ms}
faults:
  - at: 90 s
    for: 75 s
    settings: {request-cpu: 320 ms}
