version: 1
title: The two phases
summary: A request is read all at once, and then written a token at a time. The two cost quite different things.
scenario:
  description: One replica with a few long prompts and short answers.
  variation: 0%
  gpu-refresh: 2 s
  settings: {rate: 0.6, prefix-tokens: 0, user-tokens: 3500, output-tokens: 70, length-spread: 20%, max-batch: 12, step-tokens: 512, kv-tokens: 48000}
steps:
  - screen: simulator
    point-at: replica-view
    speed: 0.25
    text: >
      This is one replica, in slow motion. Each row is a request. First its prompt is read, which is prefill: the bar on
      the left fills. Then its answer is written, which is decode: the bar on the right grows.
  - screen: simulator
    point-at: replica-view
    speed: 0.25
    text: >
      The strip at the bottom shows the steps. A decode step reads all the model's weights to give each answer one token.
      A prefill step computes hundreds of tokens at once. Both leave KV in the pool until the request ends.
  - screen: metrics
    point-at: chart-prefill-time
    text: >
      A prompt of {prompt_length} takes {prefill_time} to prefill. An answer of only {output_length} takes
      {decode_time} to decode. Reading is cheap for each token, and writing is dear.
  - screen: metrics
    point-at: chart-prefill-time
    settings: {user-tokens: 900}
    skip: 40 s
    text: >
      Prompts are now a quarter as long. Prefill takes {prefill_time}, and decode still takes {decode_time}. The prompt
      decides how long users wait for the first token.
  - screen: metrics
    point-at: chart-decode-time
    settings: {output-tokens: 280}
    skip: 45 s
    text: >
      Now answers are four times as long. Decode takes {decode_time}, and prefill stays at {prefill_time}. The answer
      decides how long a request holds its place in the batch.
