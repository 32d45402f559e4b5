version: 1
title: Reading and writing
summary: A question is read all at once, and its answer is written bit by bit. The two cost quite different things.
scenario:
  description: One replica with a few long prompts and short answers.
  variation: 0%
  gpu-refresh: 2 s
  settings: {rate: 0.6, prefix-tokens: 0, user-tokens: 3500, output-tokens: 70, length-spread: 10%, max-batch: 12, step-tokens: 512, kv-tokens: 48000}
steps:
  - screen: batch
    speed: 0.25
    text: >
      This is one replica, in slow motion. Each row is a request. First its prompt is read, which is called *prefill*: the
      grey bar on the left fills with blue. Then its answer is written, which is called *decode*: the bar on the right grows.
  - screen: steps
    speed: 0.25
    text: >
      The engine works in rounds called *steps*, which the strip at the bottom shows. One takes about 30 ms, or thousandths of a second. In a step, the GPU reads all the
      weights once. That gives each answer just one more token, but it can read hundreds of tokens of a prompt.
  - screen: replica
    speed: 0.25
    text: >
      For each token that it has read or written, the model keeps notes, called *KV* for “keys and values”. They fill the *KV pool* on the right,
      a fixed part of the GPU's memory, until the request ends.
  - ask: The prompts here have about 3,500 tokens, and the answers only 70. Which takes longer?
    choices: [Reading the prompt, Writing the answer]
    answer: 2
    screen: charts
    skip: 10 s
    text: >
      On average, writing the answer takes {decode_time}, and reading the prompt only {prefill_time}. Reading is cheap for each token, and writing is dear.
  - ask: Now the prompts become a quarter as long. What gets much shorter?
    choices: [Prefill, Decode, Both]
    answer: 1
    screen: charts
    settings: {user-tokens: 900}
    skip: 45 s
    text: >
      Prefill has fallen to {prefill_time}, and decode still takes {decode_time}. So the prompt decides how long a user waits
      for the answer to begin.
  - ask: Now the answers become four times as long. What gets much longer?
    choices: [Prefill, Decode, Both]
    answer: 2
    screen: charts
    settings: {output-tokens: 280}
    skip: 50 s
    text: >
      Decode has risen to {decode_time}, and prefill stays at {prefill_time}. So the answer decides how long a request holds
      its place in the batch.
