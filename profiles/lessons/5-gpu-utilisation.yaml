version: 1
title: Why GPU utilisation misleads
summary: It reads high at a tenth of capacity, at full capacity, and even when the engine has hung.
scenario:
  description: One replica with light traffic.
  variation: 0%
  gpu-refresh: 2 s
  settings: {rate: 1.2, max-batch: 128}
steps:
  - point-at: chart-gpu-usage
    text: >
      With {running} requests running, GPU compute reads {gpu_util} and its memory {gpu_memory_usage}. It looks as if
      this replica were full. Note its throughput: {output_tokens}.
  - point-at: chart-gpu-usage
    settings: {rate: 10}
    skip: 45 s
    text: >
      With eight times the traffic it gives {output_tokens}, and compute reads {gpu_util}. Utilisation is only the share
      of time in which any kernel ran. It says nothing about headroom.
  - point-at: gauge-kv_usage
    text: >
      Memory stayed at {gpu_memory_usage}, because the engine reserves its pool at start. The share of that pool in use,
      {kv_usage}, is the line that moved. Watch KV, the queue and the batch.
  - screen: gpu-metrics
    point-at: chart-activity
    text: >
      The profiling counters say more. The tensor cores work {gpu_tensor_active} of the time, and memory moves data
      {gpu_bandwidth} of it. Decode waits for memory, and not for arithmetic.
  - point-at: chart-gpu-usage
    settings: {stalled: true}
    skip: 40 s
    text: >
      Now the engine has hung. It gives {output_tokens}, and compute reads {gpu_util}, because a stuck kernel spins. Busy
      is not the same as useful.
