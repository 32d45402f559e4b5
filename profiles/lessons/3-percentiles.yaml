version: 1
title: Why averages mislead
summary: The average describes nobody. The usual user and the unlucky one each need a figure.
scenario:
  description: Eight replicas that share the traffic.
  replicas: 8
  variation: 0%
  gpu-refresh: 2 s
  settings: {rate: 1.5, step-tokens: 32768, huge-prompt-tokens: 14000}
steps:
  - diagram:
      - [(100 waits in order), "1st\nthe shortest", "50th\np50", "95th\np95", "99th\np99", "100th\nthe longest"]
    text: >
      Sort 100 waits from the shortest to the longest. The 50th is the *median*, or *p50*: the usual wait. The 95th is
      *p95*, and the 99th *p99*: what the unlucky get. Such a figure is called a *percentile*.
  - screen: charts
    text: >
      This is the TTFT of a healthy fleet of eight replicas. The median is {ttft p50}, and p99 is {ttft p99}. The average,
      {ttft}, tells the same story: nobody waits long.
  - ask: Now a few requests get stuck behind huge prompts. Which figure rises the most?
    choices: [The median, The average, p99]
    answer: 3
    screen: charts
    settings: {huge-prompt-every: 30 s}
    skip: 50 s
    text: >
      The median is still {ttft p50}, and p99 has risen to {ttft p99}. The average, {ttft}, looks tolerable, and hides
      how long the unlucky wait.
  - screen: charts
    heat-map: ttft
    text: >
      The heat map shows why: most waits are short, and a few are many times as long. If one request in twenty is slow, a
      user who sends twenty meets one more often than not.
  - screen: charts
    text: >
      So a service promises a percentile, such as “a TTFT p95 under 1 s”. That promise is its *SLO*, or service level
      objective. Here p95 is {ttft p95}, and the dashed line is the limit. The shading is the range in which p95 certainly lies.
  - diagram:
      - [(Waits), "up to 0.1 s\n90", "0.1 to 0.5 s\n6", "0.5 to 1 s\n3", "1 to 2.5 s\n1"]
      - [(p95 lies somewhere between 0.1 and 0.5 s)]
    text: >
      Engines do not keep each wait. They count how many fell into each of some ranges, called *buckets*. So a percentile
      is an estimate, and Kvetch gives its bounds when you click it. For a fleet, it adds up the counts, and never averages percentiles.
