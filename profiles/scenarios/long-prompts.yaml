version: 1
description: A client begins to paste whole documents.
causes: long-prompts
settings: {rate: 1.5, prefix-tokens: 200}
faults:
  - at: 90 s
    for: 75 s
    settings: {user-tokens: 2800}
