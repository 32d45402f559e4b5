version: 1
name: nvidia-smi
tested-on: the CSV of an H200
# Kvetch runs nvidia-smi for the target "nvidia-smi". A column "memory.used [MiB]" becomes smi_memory_used, in MiB.
detect: [smi_*]
labels:
  card: [uuid]
  index: [index]
  model: [name]

signals:
  gpu_util: smi_utilization_gpu / 100
  gpu_memory_used: smi_memory_used * 1048576
  gpu_memory_total: smi_memory_total * 1048576
  gpu_power: smi_power_draw
  gpu_power_limit: [smi_enforced_power_limit, smi_power_limit]
  gpu_temperature: smi_temperature_gpu
  gpu_clock: smi_clocks_current_sm * 1e6
  gpu_throttle: [smi_clocks_event_reasons_active, smi_clocks_throttle_reasons_active]
  gpu_ecc: smi_ecc_errors_uncorrected_volatile_total

hints:
  gpu_sm_active: &dcgm only dcgm-exporter has it
  gpu_tensor_active: *dcgm
  gpu_bandwidth: only dcgm-exporter has it; "memory utilization" is a share of time, not of the bandwidth
  gpu_xid: *dcgm
  gpu_nvlink: *dcgm
  gpu_pcie: *dcgm
