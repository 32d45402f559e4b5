version: 1
title: The prefill freeze
summary: One user pastes a book, and everybody's answer stops. The median never notices.
scenario:
  description: One replica that prefills each prompt in one step.
  variation: 0%
  gpu-refresh: 2 s
  settings: {rate: 2, max-batch: 32, step-tokens: 32768, kv-tokens: 80000}
steps:
  - screen: replica
    text: >
      All the requests on a replica share each step. The steps in the strip are short and even, so every answer moves smoothly.
  - ask: A prompt of 16,000 tokens is prefilled in one step. What do the other answers do meanwhile?
    choices: [They go on, They stand still]
    answer: 2
    screen: replica
    settings: {huge-prompt-every: 8 s}
    text: >
      Such a prompt now comes every few seconds. It is the wide block in the strip, and every answer stands still until
      that step ends.
  - ask: Users report freezes of over a second. Will the p99 of the gaps between tokens show them?
    choices: ["Yes", "No"]
    answer: 2
    screen: charts
    heat-map: itl
    skip: 40 s
    text: >
      The median gap is {itl p50} and even p99 is {itl p99}, because a freeze is one gap among hundreds. Only the heat map
      shows them, in its top rows.
  - screen: probe
    point-at: probe-pairing
    settings: {huge-prompt-every: 0 s}
    text: >
      The huge prompts have stopped, and a *probe*, a request that Kvetch sends and times itself, can still prove the weakness. Choose “Beside a huge prompt”, press Send,
      and find the freeze in the timeline.
  - screen: replica
    settings: {huge-prompt-every: 8 s}
    remedy: chunked-prefill
    text: >
      They are back, and *chunked prefill* is on. The wide block breaks into small steps, and the answers move between
      them. The huge prompt itself waits a little longer.
