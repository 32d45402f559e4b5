version: 1
description: Steady chat traffic, and nothing wrong.
causes: none
replicas: 2
