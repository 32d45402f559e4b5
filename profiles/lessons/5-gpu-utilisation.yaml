version: 1
title: Why GPU utilisation misleads
summary: It reads high at a tenth of capacity, at full capacity, and even when the engine has hung.
scenario:
  description: One replica with light traffic.
  variation: 0%
  gpu-refresh: 2 s
  settings: {rate: 1.2, max-batch: 128}
steps:
  - screen: charts
    text: >
      The GPU's *utilisation*, which the screens call GPU compute, reads {gpu_util}, and its memory is {gpu_memory_usage}
      taken. It looks as if this replica were nearly full. Note its throughput: {output_tokens}.
  - ask: How much more traffic can this replica take?
    choices: [Hardly any, Twice as much, Eight times as much]
    answer: 3
    screen: charts
    settings: {rate: 10}
    skip: 45 s
    text: >
      With eight times the traffic it gives {output_tokens}, and utilisation reads {gpu_util}. That is only the share of
      the time in which the GPU did anything at all. It says nothing about *headroom*, the room for more load.
  - screen: charts
    text: >
      The share of the KV pool that is in use, {kv_usage}, is the line that moved. Memory stayed at {gpu_memory_usage},
      because the engine reserves its pool at start. Watch the KV pool, the queue and the batch.
  - screen: charts
    text: >
      Finer counters say more. The GPU's memory is moving data {gpu_bandwidth} of the time, and its units for arithmetic
      work only {gpu_tensor_active} of it. Decode waits for memory.
  - ask: Now the engine hangs, and writes no token at all. What does utilisation read?
    choices: [About 0%, About 100%]
    answer: 2
    screen: charts
    settings: {stalled: true}
    skip: 40 s
    text: >
      Utilisation reads {gpu_util}, because the stuck program keeps the GPU spinning, and throughput is {output_tokens}. Busy is not
      the same as useful.
