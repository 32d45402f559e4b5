version: 1
title: The prefix cache
summary: Prompts that begin alike are read only once, until one line at their start changes.
scenario:
  description: One replica whose prompts share long instructions.
  variation: 0%
  gpu-refresh: 2 s
  settings: {rate: 2, prefixes: 2, prefix-tokens: 2000, user-tokens: 130}
steps:
  - diagram:
      - [(Request 1), "2,000 tokens of instructions", "Where is my parcel?"]
      - [(Request 2), "2,000 tokens of instructions", "Can I pay later?"]
    text: >
      Most prompts begin with the same standing instructions. Such a shared start is a *prefix*. The engine keeps its KV in
      the *prefix cache*, so that it need only read the rest of the next prompt.
  - screen: charts
    text: >
      The *hit rate* is the share of prompt tokens that were found in the cache: {prefix_hit_rate}. So a prompt of
      {prompt_length} takes only {prefill_time} to prefill.
  - ask: A release adds the time of day as the first line of each prompt. That is ten tokens. What happens to prefill?
    choices: [Next to nothing, It takes several times as long]
    answer: 2
    screen: charts
    settings: {shared: 0%}
    skip: 45 s
    text: >
      Prefill takes {prefill_time}, and the hit rate is {prefix_hit_rate}. A token's KV depends on all that stands before
      it, so nothing after the first difference can be used again.
  - point-at: causal-graph
    skip: 15 s
    text: >
      Neither the number of requests nor their length has changed, and only the hit rate shows the cause. Kvetch's verdict is: {verdict}
  - ask: The service needs the time of day. What will mend it?
    choices: [Move that line to the end, A restart, A larger KV pool]
    answer: 1
    screen: charts
    remedy: share-prefixes
    skip: 45 s
    text: >
      The hit rate is back at {prefix_hit_rate}, and prefill takes {prefill_time}. Put what never changes first. A restart
      would have emptied the cache as well.
