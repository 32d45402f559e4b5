version: 1
title: How an AI chat service works
summary: What happens between a question and its answer, and the words for it.
scenario:
  description: One small replica with light traffic.
  variation: 0%
  gpu-refresh: 2 s
  settings: {rate: 1, prefix-tokens: 0, user-tokens: 600, output-tokens: 120, max-batch: 8, kv-tokens: 12000}
steps:
  - diagram:
      - ["The prompt\n“Why is the sky blue?”"]
      - [↓]
      - [The model]
      - [↓]
      - ["The answer\n“Sunlight scatters in the air.”"]
    text: >
      A chat service is built around a *model*, a program that continues a text. The text that it is given is the
      *prompt*. One prompt with its answer is a *request*. Click any underlined word for its meaning, and press Next or
      Page Down to go on.
  - diagram:
      - [Sun, light, scatters, in, the, air, "."]
      - [(Seven tokens)]
    text: >
      A model reads and writes in small pieces called *tokens*, each about a short word. It writes an answer one token at
      a time, which is why you see it appear bit by bit. The screens shorten the word to “tok”.
  - diagram:
      - ["(One replica:)", An engine, (runs), The weights, (on), A GPU]
      - ["(A fleet:)", Replica 1, Replica 2, Replica 3]
    text: >
      A model is billions of learnt numbers, its *weights*. They sit in the memory of a *GPU*, a costly processor card. The
      program that runs them is the *engine*. One running engine is a *replica*, and all the replicas of a service are its *fleet*.
  - diagram:
      - [New requests, →, "The queue\nwaiting", →, "The batch\nrunning", →, Answers]
    text: >
      A replica works on several requests at once. They are its *batch*, and the most that it lets in is its *batch cap*.
      When the batch is full, new requests wait in the *queue*.
  - screen: batch
    text: >
      This is a simulated replica, named vllm-0, with a batch cap of 8. The queue, on the left, is empty. Each row is a place in the batch.
      A request in it has a bar for its prompt, and a growing bar for its answer. When the answer is complete, the place is free again.
  - screen: charts
    skip: 10 s
    text: >
      Kvetch draws such things as charts, in which time runs from left to right. Requests come and go: just now
      {running} are running in the batch, and {waiting} are waiting in the queue. The simulator stands still while you read a figure.
  - ask: The batch holds 8 requests at most. What happens when four times as many requests arrive?
    choices: [The batch grows, A queue forms, Requests are lost]
    answer: 2
    screen: charts
    settings: {rate: 4}
    skip: 30 s
    text: >
      The queue has grown to {waiting}, while the batch stops at its cap, with {running}. Nothing is broken, but each new
      user now waits. There are many ways for a service to get slow, and these lessons teach you to tell them apart.
