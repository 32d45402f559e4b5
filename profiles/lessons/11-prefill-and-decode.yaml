version: 1
title: Prefill and decode apart
summary: Some replicas only read, and others only write. That ends the freezes, and adds a link that can fail.
scenario:
  description: Two replicas prefill, and two decode.
  replicas: 4
  prefill-replicas: 2
  variation: 0%
  gpu-refresh: 2 s
  settings: {user-tokens: 900, step-tokens: 32768, huge-prompt-tokens: 12000}
steps:
  - diagram:
      - [Prompt, →, A prefill replica, →, (its KV), →, A decode replica, →, Answer]
    text: >
      Large fleets often give the two phases to different replicas. One prefills the prompt, and another decodes the answer.
      Between them the prompt's KV crosses the network, which is the *KV transfer*.
  - screen: charts
    look-at: 2
    text: >
      This is decode-0, one of two replicas that decode. A KV transfer to it takes {kv_transfer_time}, and each token {tpot}.
  - ask: Huge prompts now come every few seconds. Do the answers on decode-0 freeze, as they did in the lesson on prefill?
    choices: ["Yes", "No"]
    answer: 2
    screen: charts
    look-at: 2
    heat-map: itl
    settings: {huge-prompt-every: 10 s}
    skip: 45 s
    text: >
      The heat map has no long gaps, and their p99 is {itl p99}. The long steps happen on the prefill replicas, where no
      answer is being written.
  - ask: The huge prompts stop. Then the network between the two kinds becomes fifty times as slow. What gets worse?
    choices: ["The wait, TTFT", "The pace, TPOT", Both]
    answer: 1
    screen: charts
    look-at: 2
    settings: {huge-prompt-every: 0 s, kv-link: 0.2}
    skip: 70 s
    text: >
      TTFT p95 is {ttft p95}, because a transfer now takes {kv_transfer_time}. Once its KV has come, an answer runs at {tpot} a token.
  - screen: fleet
    text: >
      Both kinds of replica have room, so more of them is not the remedy. Kvetch's verdict is: {verdict}
  - screen: charts
    look-at: 2
    remedy: fix-link
    skip: 70 s
    text: >
      With the network mended, TTFT p95 is {ttft p95}, and a transfer takes {kv_transfer_time}.
