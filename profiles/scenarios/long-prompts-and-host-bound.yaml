version: 1
description: A client pastes whole documents to one replica, while another's host runs short of CPU.
causes: [long-prompts, host-bound]
replicas: 3
settings: {rate: 1.5, prefix-tokens: 200}
faults:
  - {at: 90 s, for: 75 s, replica: 0, settings: {host-delay: 40 ms}}
  - {at: 90 s, for: 75 s, replica: 2, settings: {user-tokens: 2800}}
