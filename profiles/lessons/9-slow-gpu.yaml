version: 1
title: A slow GPU
summary: One card runs hot, and the same work takes longer. Its neighbours give it away.
scenario:
  description: Four replicas that share the traffic evenly.
  replicas: 4
  variation: 0%
  gpu-refresh: 2 s
steps:
  - screen: charts
    look-at: 1
    text: >
      This is vllm-1, one of four equal replicas. Each token takes {tpot}. Its GPU's *clock*, the rate at which its circuits
      switch, is {gpu_clock}, and it is at {gpu_temperature}.
  - ask: A fan fails, and this GPU halves its clock to protect itself. What do its users notice?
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
  - ask: One replica in four is slow. Does the median pace of the whole fleet show it?
    choices: ["Yes, clearly", Hardly]
    answer: 2
    screen: charts
    text: >
      The fleet's median TPOT is {tpot p50}, since three users in four are served as ever. Only p95, at {tpot p95}, hints at the fourth.
  - screen: fleet
    text: >
      So compare each replica with its peers. The Fleet screen lights the one that differs. Kvetch's verdict is: {verdict}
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
      That is called *draining* it. The other three take its share, and the fleet's TPOT p95 is {tpot p95}. After a restart,
      the card would have been just as hot.
