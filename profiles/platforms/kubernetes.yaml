version: 1

# The labels of a pod, a Prometheus target or a file_sd group. The first that is there is used. Every character but a
# letter or a digit matches "_", as Prometheus spells them.
labels:
  role: [llm-d.ai/role, disaggregatedset.x-k8s.io/role, dynamo_component, engine_type, role]
  host: [node, kubernetes_node, node_name, nodename, pod_node_name, host, hostname]
  zone: [zone, topology.kubernetes.io/zone, availability_zone]
  pool: [pool, inference_pool, leaderworkerset.sigs.k8s.io/name, workload, deployment, statefulset]
  image: [image, container_image]

# Any other value says nothing: "role" often means something else.
roles:
  prefill: [prefill]
  decode: [decode]
  both: [both, prefill-decode, unified]
  router: [router]

# The only arguments of a container that are kept. Others, and its environment, can hold secrets.
flags:
  - --block-size
  - --chunked-prefill-size
  - --context-length
  - --data-parallel-size
  - --dp-size
  - --dtype
  - --gpu-memory-utilization
  - --kv-cache-dtype
  - --long-prefill-token-threshold
  - --max-loras
  - --max-loras-per-batch
  - --max-model-len
  - --max-num-batched-tokens
  - --max-num-seqs
  - --max-queued-requests
  - --max-running-requests
  - --mem-fraction-static
  - --pipeline-parallel-size
  - --quantization
  - --speculative-algorithm
  - --tensor-parallel-size
  - --tp-size
# These take no value, and are off when they are left out.
# Of those, the ones that cap the batch, which vLLM does not report.
batch-cap-flags: [--max-num-seqs, --max-running-requests]
switches: [--enforce-eager, --disable-radix-cache, --disable-cuda-graph]

# The series of kube-state-metrics. "pods" gives a workload's name from the name of one of its pods.
pod-series: kube_pod_info
container-series: kube_pod_container_info
workloads:
  - kind: Deployment
    label: deployment
    pods: (.+)-[b-df-hj-np-tv-z24-9]{6,10}-[b-df-hj-np-tv-z24-9]{5}
    wanted: kube_deployment_spec_replicas
    present: kube_deployment_status_replicas
    updated: kube_deployment_status_replicas_updated
  - kind: StatefulSet
    label: statefulset
    pods: (.+)-[0-9]+
    wanted: kube_statefulset_replicas
    present: kube_statefulset_status_replicas
    updated: kube_statefulset_status_replicas_updated
