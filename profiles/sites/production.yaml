# Every key that a site can have. Only "targets" is needed.
version: 1
name: Production
slo: chat
limits:
  ttft:
    - {percentile: p50, warning: 300 ms}
    - {percentile: p99, warning: 2.5 s, critical: 5 s}
  kv_usage: {warning: 85%, critical: 95%}
period: 30 days
models:
  coder-7b: code-completion
  llama-70b: {limits: {ttft: {percentile: p99, warning: 3 s}}, period: 1 week}
interval: 1s
window: 30s
gpu-price: 2.40
card-prices: {H100: 3.20, L4: 0.70}
percentiles: fitted
webhook: {env: KVETCH_WEBHOOK}
heartbeat: {url: {env: KVETCH_HEARTBEAT}, every: 1m}

notify:
  - alertmanager: http://alertmanager:9093
    labels: {team: ml}
    resend: 1m
    watchdog: yes
  - slack: {env: SLACK_URL}
    name: chat-team
    models: [llama-70b]
  - pagerduty: https://events.pagerduty.com/v2/enqueue
    routing-key: {env: PAGERDUTY_ROUTING_KEY}
    severity: critical

targets:
  # Two engines share a host, so each says which GPUs are its own.
  - name: chat-0
    url: gpu-3.example.com:8000
    token: {env: CHAT_API_KEY}
    gpus: [0, 1]
    kv-memory: 52 GiB
  - name: chat-1
    url: gpu-3.example.com:8001
    token: {file: secrets/chat.key}
    gpus: [2, 3]
  - gpu-3.example.com:9400

  # Behind a gateway, with a private CA and a client certificate. Paths are relative to this file.
  - name: code
    url: https://llm.example.com/code/v1
    user: ops
    password: ask
    headers:
      X-Tenant: platform
      X-Api-Key: {env: GATEWAY_KEY}
    ca: tls/ca.pem
    cert: tls/client.pem
    key: tls/client.key
    pod: code-7d9f8b6c5-x2k4q
    gpu-count: 4
    card: H100
    max-batch: 64
