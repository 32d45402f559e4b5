version: 1
title: The prefill freeze
summary: One user pastes a book, and everybody's answer stops. The median never notices.
scenario:
  description: One replica that prefills each prompt in one step.
  variation: 0%
  gpu-refresh: 2 s
  settings: {rate: 2, max-batch: 32, step-tokens: 32768, kv-tokens: 80000}
steps:
  - screen: simulator
    point-at: replica-view
    text: >
      All the requests on a replica share each step. The steps in the strip are short and even, so every answer gets a
      token each {itl}.
  - screen: simulator
    point-at: replica-view
    settings: {huge-prompt-every: 8 s}
    text: >
      Now a prompt of 16,000 tokens comes every few seconds. It is prefilled in one step, the wide block in the strip,
      and every answer stands still until that ends.
  - screen: metrics
    point-at: chart-itl-heat-map
    skip: 40 s
    text: >
      The median gap is {itl p50} and even p99 is {itl p99}, because a freeze is one gap among hundreds. Only the heat
      map shows the gaps of over {itl max}.
  - screen: probe
    point-at: probe-pairing
    settings: {huge-prompt-every: 0 s}
    text: >
      The huge prompts have stopped, and a probe can still prove the weakness. Choose “Beside a huge prompt”, press Send,
      and find the freeze in the timeline.
  - screen: simulator
    point-at: remedies
    settings: {huge-prompt-every: 8 s}
    text: >
      They are back. Press “Chunked prefill”: the wide block breaks into small steps, and the answers move between them.
      The huge prompt itself waits a little longer.
