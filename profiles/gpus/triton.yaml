version: 1
name: Triton's GPU series
tested-on: a scrape of an A100
detect: [nv_gpu_*]
labels:
  card: [gpu_uuid]

signals:
  gpu_util: nv_gpu_utilization
  gpu_memory_used: nv_gpu_memory_used_bytes
  gpu_memory_total: nv_gpu_memory_total_bytes
  gpu_power: nv_gpu_power_usage
  gpu_power_limit: nv_gpu_power_limit
  gpu_energy: nv_energy_consumption

hints:
  gpu_sm_active: &dcgm watch dcgm-exporter too
  gpu_tensor_active: *dcgm
  gpu_bandwidth: *dcgm
  gpu_temperature: *dcgm
  gpu_clock: *dcgm
  gpu_throttle: *dcgm
  gpu_xid: *dcgm
  gpu_ecc: *dcgm
  gpu_nvlink: *dcgm
  gpu_pcie: *dcgm
