version: 1
description: The link between prefill and decode loses nearly all of its speed, and requests wait for their KV blocks.
causes: kv-transfer
replicas: 4
prefill-replicas: 2
settings: {user-tokens: 900}
faults:
  - at: 90 s
    for: 75 s
    settings: {kv-link: 0.2}
