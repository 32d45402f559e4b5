version: 1
title: Routers and rollouts
summary: The replica that hurts is not always the one at fault, and trouble often follows a change.
scenario:
  description: Four replicas behind a router that shares the traffic by weight.
  replicas: 4
  variation: 0%
  gpu-refresh: 2 s
  settings: {rate: 2.5, user-tokens: 500, output-tokens: 200, max-batch: 40}
steps:
  - diagram:
      - [Users]
      - [↓]
      - [The router]
      - [↓]
      - [vllm-0, vllm-1, vllm-2, vllm-3]
    text: >
      Users do not choose a replica. A *router* does, for each request. This one is meant to give each of four an equal share.
  - ask: By a slip, the router sends vllm-2 most of the requests. The fleet's total stays the same. Does anybody wait?
    choices: ["No, the fleet has room", "Yes, on vllm-2"]
    answer: 2
    screen: charts
    look-at: 2
    replicas: 2
    settings: {weight: 16}
    skip: 45 s
    text: >
      On vllm-2, {waiting} requests wait, since they arrive at {arrival_rate}. Seen alone, it looks overloaded.
  - screen: fleet
    text: >
      But its peers have room, so more replicas would not help. Kvetch's verdict is: {verdict}
  - screen: charts
    remedy: even-routing
    skip: 150 s
    text: >
      With even shares again, the fleet's queue is down to {waiting}. Next comes a *rollout*, in which the replicas are
      restarted one after another with a new version or setting.
  - ask: The rollout restarts vllm-0 with less GPU memory, by mistake. It comes up, and answers. What should happen next?
    choices: [Go on to the next replica, Compare it with its peers first]
    answer: 2
    screen: charts
    look-at: 0
    replicas: 0
    settings: {memory-share: 40%}
    remedy: restart
    skip: 70 s
    text: >
      On vllm-0, {waiting} requests wait, and its small KV pool is {kv_usage} full. A replica that answers need not be
      well, and three more such restarts would leave none that is.
  - screen: incident
    text: >
      A time in which users are hurt is an *incident*, and its page lists what changed before it. {change} {advice}
  - screen: charts
    remedy: roll-back
    skip: 70 s
    text: >
      vllm-0 has restarted with its old setting. The fleet's queue is {waiting}, and TTFT p95 is {ttft p95}. When trouble
      begins, always ask what changed.
