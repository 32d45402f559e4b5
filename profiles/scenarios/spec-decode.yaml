version: 1
description: The traffic changes, and the draft model no longer guesses right.
causes: spec-decode
settings: {draft-tokens: 4, output-tokens: 180}
faults:
  - at: 90 s
    for: 75 s
    settings: {acceptance: 15%}
