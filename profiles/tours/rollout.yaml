version: 1
title: A tour of Kvetch
scenario:
  description: Four replicas behind a router.
  replicas: 4
  router: true
  variation: 0%
  gpu-refresh: 2 s
  settings: {rate: 3.8, user-tokens: 500, output-tokens: 200}
# Every step stands still, so the tour is the same however long the presenter talks.
steps:
  - screen: fleet
    speed: 0
    text: >
      This is a simulated deployment: a router in front of four replicas of one model. Kvetch has drawn it from their
      metrics alone. Press Next, or Page Down, to go on.
  - skip: 60 s
    text: >
      The Overview answers one question: is anything wrong? Here nothing is, so it is quiet. TTFT p95 is {ttft p95}, and
      a click on any number shows where it comes from.
  - screen: capacity
    text: >
      From ordinary traffic, Kvetch has also learnt the headroom, with no load test. {headroom}
  - screen: charts
    text: >
      A request that is served inside the SLO costs {cost_per_good_request} in GPU time, at a TTFT p95 of {ttft p95}. Now a rollout begins. By mistake,
      its new setting gives the engine far less GPU memory.
  - meanwhile: Two of the four replicas restart with the new setting.
    replicas: [0, 1]
    settings: {memory-share: 40%}
    remedy: restart
    skip: 70 s
    text: >
      Two replicas have restarted with it, and both pass their health checks. Kvetch opens one incident, and lights the
      chain in the order in which it moved. {verdict}
  - screen: fleet
    speed: 0
    text: >
      The map shows where the root is. The replicas that the rollout has not reached suffer too, since they take more than
      their share.
  - screen: incident
    text: >
      The incident's page traces it to the setting, with its old and its new value. {change}
  - screen: charts
    text: >
      It also counts the harm. {harm} {waste} A request inside the SLO now costs {cost_per_good_request}, and TTFT p95 is {ttft p95}.
  - text: >
      Kvetch changes nothing itself, and says what to do: {advice}
  - screen: charts
    remedy: roll-back
    skip: 130 s
    meanwhile: The two replicas restart with their old setting. Watch the queue empty, and the first tokens come quickly again.
    text: >
      TTFT p95 is back at {ttft p95}, {waiting} requests wait, and a request inside the SLO costs {cost_per_good_request} again.
  - skip: 90 s
    meanwhile: Kvetch keeps the incident open for a while, in case the trouble returns.
    text: >
      {verdict} That is the tour. To watch your own servers, choose
      Connect in the menu at the top left. To learn more, open Training.
