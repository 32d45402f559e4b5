version: 1
title: How much can it take?
summary: Predict a replica's limit from its ordinary traffic, and then measure it with a test.
scenario:
  description: One replica that runs 32 requests at most.
  variation: 0%
  gpu-refresh: 2 s
  settings: {rate: 3.2, max-batch: 32, prefix-tokens: 0, user-tokens: 230, output-tokens: 115}
steps:
  - screen: charts
    text: >
      Requests arrive at {arrival_rate}, and TTFT p95 is {ttft p95}, well inside the SLO of 1 s. How much more would fit?
      The charts cannot say, because latency stays flat almost up to the knee.
  - screen: capacity
    skip: 60 s
    text: >
      Kvetch learns what a step costs from ordinary traffic, and predicts the *headroom* with no test. {headroom} Try
      “Twice the load”.
  - ask: Now the load is tripled. By that prediction, is it still inside the SLO?
    choices: ["Yes", "No"]
    answer: 2
    screen: charts
    settings: {rate: 9.6}
    skip: 70 s
    text: >
      With requests arriving at {arrival_rate}, TTFT p95 is {ttft p95}. A prediction has a range, so plan for its low end.
  - screen: sweep
    point-at: sweep-start
    settings: {rate: 0}
    skip: 130 s
    text: >
      A *sweep* measures the limit. It needs a replica with no users, so this one's have been sent away. Press Start, and
      agree. For a minute or two, Kvetch sends 2, 8, 16, 32 and then 64 requests at once.
  - ask: The batch cap is 32. What do 64 requests at once give, compared with 32?
    choices: [Twice the throughput, The same throughput and a long wait]
    answer: 2
    screen: sweep
    text: >
      The second 32 can only queue, so a finished sweep goes flat at the cap. Its rate is above the prediction, because its
      requests are all alike and never bunch up. Before you sign for a figure, sweep with your own traffic.
