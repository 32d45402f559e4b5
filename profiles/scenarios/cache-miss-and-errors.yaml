version: 1
description: A release puts a timestamp at the head of the system prompt, and one replica comes out of it failing requests.
causes: [cache-miss, errors]
replicas: 2
settings: {prefix-tokens: 2000, user-tokens: 130}
faults:
  - {at: 90 s, for: 75 s, settings: {shared: 0%}}
  - {at: 90 s, for: 75 s, replica: 0, settings: {error-share: 30%}}
