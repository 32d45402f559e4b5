version: 1
name: AMD exporter
tested-on: two excerpts
detect:
  - '*gpu_*{gpu_id!=""}'
# The exporter's prefix can be chosen. For another than amd_, copy this file and change the alias.
aliases: {amd_: ""}
labels:
  card: [gpu_uuid]
  instance: [gpu_partition_id]
  index: [gpu_id]
  model: [card_model]
  host: [hostname]
  pod: [exported_pod, pod]

# On a partitioned card only partition 0 has true power, temperature and activity. The others give 0.
signals:
  gpu_util:
    # A guest, or a partition, gets 0 for what it cannot read. The figures of its compute cores are then the true ones.
    - {value: &activity 'gpu_gfx_activity{gpu_partition_id=~"0|NA|"} / 100', ignore: [0]}
    - {value: mean(gpu_gfx_busy_instantaneous) / 100, note: The mean of its compute cores at one instant.}
    - {value: *activity, unless: 'gpu_gfx_activity{deployment_mode="vm_vf"}'}
  gpu_sm_active: gpu_prof_sm_active / 100
  gpu_tensor_active: gpu_prof_tensor_active_percent / 100
  gpu_memory_used: {value: gpu_used_vram * 1048576, note: &mb The exporter's "MB" is read as MiB.}
  gpu_memory_total:
    - {value: gpu_total_vram * 1048576, note: *mb}
    - {value: (gpu_used_vram + gpu_free_vram) * 1048576, estimated: true, note: *mb}
  # Each generation fills one of these, and may write 0 in the others.
  gpu_power:
    - {value: gpu_package_power, ignore: [0]}
    - {value: gpu_average_package_power, ignore: [0]}
    - {value: gpu_power_usage, ignore: [0]}
  gpu_energy: {value: gpu_energy_consumed / 1e6, ignore: [0]}
  gpu_temperature:
    - {value: gpu_junction_temperature, ignore: [0]}
    - {value: gpu_edge_temperature, ignore: [0]}
  gpu_clock: {value: 'gpu_clock{clock_type=~"system|GPU_CLOCK_TYPE_SYSTEM",gpu_partition_id=~"0|NA|"} * 1e6', ignore: [0]}
  # The share of time spent at a limit, as the bits for "too hot" and "power cap".
  gpu_throttle:
    - >-
      (gpu_violation_*_thermal_residency_percentage + gpu_violation_processor_hot_residency_percentage > 0) * 32
      + (gpu_violation_ppt_residency_percentage > 0) * 4
    - (gpu_violation_*_thermal_residency_percentage > 0) * 32 + (gpu_violation_ppt_residency_percentage > 0) * 4
    - (gpu_violation_*_thermal_residency_percentage > 0) * 32
    # A hypervisor gives only the counters. Older exporters say proc_hot, soc_thermal and vr_thermal_tracking.
    - value: >-
        (gpu_violation_*_thermal_*_accumulated + gpu_violation_proc*_hot_residency_accumulated > 0) * 32
        + (gpu_violation_ppt_residency_accumulated > 0) * 4
      rise: true
      note: &rise The limits whose counters rose within the window.
    - value: (gpu_violation_*_thermal_*_accumulated > 0) * 32 + (gpu_violation_ppt_residency_accumulated > 0) * 4
      rise: true
      note: *rise
    - {value: (gpu_violation_*_thermal_*_accumulated > 0) * 32, rise: true, note: *rise}
  gpu_ecc: gpu_ecc_uncorrect_total
  gpu_pcie: pcie_bandwidth * 125000

hints:
  gpu_sm_active: &profiler switch the profiler's fields on in the exporter's config.json
  gpu_tensor_active: *profiler
  gpu_bandwidth: the exporter gives the share of time with memory activity, which is not a share of the bandwidth
  gpu_throttle: the exporter has it on MI300 and later
  gpu_xid: XID is NVIDIA's
  gpu_nvlink: NVLink is NVIDIA's
