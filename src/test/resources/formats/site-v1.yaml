version: 1
name: 東京 продакшн
slo: rag
limits:
  ttft:
    - {percentile: p50, warning: 500 ms}
    - {percentile: p99.9, warning: 5s, critical: 2 min}
  kv_usage: {warning: 90%, critical: 0.97}
interval: 5s
window: 1m
gpu-price: 2.40
percentiles: linear
webhook: {env: HOOK}
targets:
  - name: 模型-0
    url: gpu-3:8000
    token: {file: chat.key}
    gpus: [0, gpu-4/1]
    pod: chat-0
    gpu-count: 2
    kv-memory: 16 GiB
  - name: gateway
    url: https://gateway/code/v1
    user: ops
    password: ask
    headers: {X-Tenant: a, X-Api-Key: {env: KEY}}
    ca: ca.pem
    cert: me.pem
    key: me.key
  - gpu-3:9400
  - nvidia-smi
