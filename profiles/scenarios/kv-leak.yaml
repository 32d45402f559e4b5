version: 1
description: One engine stops freeing the KV blocks of finished requests, until too few are left.
causes: kv-leak
replicas: 2
duration: 300 s
settings: {kv-tokens: 40000, user-tokens: 400}
faults:
  - at: 90 s
    for: 24 h
    replica: 1
    settings: {kv-leak: 40%}
