version: 1
name: nvidia_gpu_exporter
tested-on: a scrape of an H200
# The model and the index are labels of gpu_info alone.
detect: [nvidia_smi_gpu_info, nvidia_smi_utilization_gpu_ratio, nvidia_smi_memory_used_bytes]
labels:
  card: [uuid]
  index: [index]
  model: [name]
card-prefix: GPU-

signals:
  gpu_util: nvidia_smi_utilization_gpu_ratio
  gpu_memory_used: nvidia_smi_memory_used_bytes
  gpu_memory_total: nvidia_smi_memory_total_bytes
  gpu_power: nvidia_smi_power_draw_watts
  gpu_power_limit: [nvidia_smi_enforced_power_limit_watts, nvidia_smi_power_limit_watts]
  gpu_energy: nvidia_smi_energy_joules_total
  gpu_temperature: nvidia_smi_temperature_gpu
  gpu_clock: nvidia_smi_clocks_current_sm_clock_hz
  gpu_throttle: [nvidia_smi_clocks_event_reasons_active, nvidia_smi_clocks_throttle_reasons_active]
  gpu_xid: {value: 'label(nvidia_smi_xid_errors_total, xid)', note: 'Of the codes that have been seen, the highest.'}
  gpu_ecc: nvidia_smi_ecc_errors_uncorrected_volatile_total

hints:
  gpu_sm_active: &dcgm only dcgm-exporter has it
  gpu_tensor_active: *dcgm
  gpu_bandwidth: only dcgm-exporter has it; "memory utilization" is a share of time, not of the bandwidth
  gpu_nvlink: *dcgm
  gpu_pcie: *dcgm
  gpu_xid: the exporter's NVML back end writes it after the first error
