version: 1
description: A rollout drains and restarts three replicas in turn, with a little less GPU memory. Nobody notices.
causes: none
replicas: 3
duration: 300 s
faults:
  - {at: 90 s, for: 20 s, replica: 0, settings: {draining: true}}
  - {at: 110 s, for: 15 s, replica: 0, settings: {down: true}}
  - {at: 110 s, for: 24 h, replica: 0, settings: {memory-share: 85%}}
  - {at: 135 s, for: 20 s, replica: 1, settings: {draining: true}}
  - {at: 155 s, for: 15 s, replica: 1, settings: {down: true}}
  - {at: 155 s, for: 24 h, replica: 1, settings: {memory-share: 85%}}
  - {at: 180 s, for: 20 s, replica: 2, settings: {draining: true}}
  - {at: 200 s, for: 15 s, replica: 2, settings: {down: true}}
  - {at: 200 s, for: 24 h, replica: 2, settings: {memory-share: 85%}}
