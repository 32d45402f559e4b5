version: 1
description: A fifth of the requests fail, at no cost in speed.
causes: errors
faults:
  - at: 90 s
    for: 75 s
    settings: {error-share: 22%}
