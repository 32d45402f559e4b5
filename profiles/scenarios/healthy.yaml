version: 1
description: Steady chat traffic, and nothing wrong.
replicas: 2
