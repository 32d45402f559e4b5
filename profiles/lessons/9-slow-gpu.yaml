version: 1
title: A slow GPU
summary: One card runs hot, and the same work takes longer. Its neighbours give it away.
scenario:
  description: Eight replicas that share the traffic evenly.
  replicas: 8
  variation: 0%
  gpu-refresh: 2 s
steps:
  - screen: charts
    look-at: 1
    text: >
      This is vllm-1, one of eight equal replicas. Each token takes {tpot}. Its GPU's *clock*, the rate at which its circuits
      switch, is {gpu_clock}, and it is at {gpu_temperature}.
  - ask: A fan fails, and this GPU cuts its clock by more than half to protect itself. What do its users notice?
    choices: [Errors, Slower tokens, Nothing]
    answer: 2
    screen: charts
    look-at: 1
    replicas: 1
    settings: {clock: 42%}
    skip: 50 s
    text: >
      Each token takes {tpot}, with the clock at {gpu_clock} and the GPU at {gpu_temperature}. The traffic has not changed,
      so the same work has become slower.
  - ask: One replica in eight is slow. Does the median pace of the whole fleet show it?
    choices: ["Yes, clearly", Hardly]
    answer: 2
    screen: charts
    text: >
      The fleet's median TPOT is {tpot p50}, since seven users in eight are served as ever. Only p99 shows the eighth. Its estimate is {tpot p99}, and the shading is the range in which it lies.
  - screen: fleet
    speed: 0
    text: >
      So compare each replica with its peers. The Fleet screen lights the one that differs, and names the cause.
  - screen: gpus
    text: >
      The GPUs screen names the card and its host, which is what a technician needs. If the clock were normal and the GPU
      idler than before, you would suspect the host's CPU instead.
  - ask: What do you do until the fan is replaced?
    choices: [Restart vllm-1, Send vllm-1 no more requests]
    answer: 2
    screen: charts
    replicas: 1
    remedy: drain
    skip: 60 s
    text: >
      To send a replica no more requests is to *drain* it. The other seven take its share, and the fleet's TPOT p99 is {tpot p99}. After a restart,
      the card would have been just as hot.
