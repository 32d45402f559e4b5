version: 1
name: dcgm-exporter
tested-on: scrapes from 2020 to 4.x, with MIG, vGPU and shared cards; the 4.9 names on none
detect:
  - DCGM_FI_*
  - dcgm_gpu_*
labels:
  card: [UUID]
  instance: [GPU_I_ID]
  slice: [GPU_I_PROFILE]
  index: [gpu]
  model: [modelName]
  host: [Hostname]
  pod: [exported_pod, pod, pod_name]
  not-a-gpu: [nvlink, nvswitch, cpu]
# DCGM's marks for blank, not found, unsupported and not permitted. Real values can be larger, so only these go.
ignore: [2147483632, 2147483633, 2147483634, 2147483635, 9223372036854775792,
         140737488355328, 140737488355329, 140737488355330, 140737488355331]

# Exporter 4.9 renamed most fields and changed the unit of many. Its names come first, then the older ones.
signals:
  gpu_util:
    # On a MIG instance this field is missing or a false 0. Before DCGM 4.7 the _RATIO name still held a percentage.
    - {value: 'DCGM_FI_DEV_GPU_UTIL_RATIO{GPU_I_ID=""}', if: [DCGM_FI_*_HERTZ, DCGM_FI_DEV_FB_*_BYTES]}
    - DCGM_FI_DEV_GPU_UTIL_RATIO{GPU_I_ID=""} / 100
    - DCGM_FI_DEV_GPU_UTIL{GPU_I_ID=""} / 100
    - dcgm_gpu_utilization / 100
    - DCGM_FI_PROF_GR_ENGINE_UTIL_RATIO
    - DCGM_FI_PROF_GR_ENGINE_ACTIVE
  gpu_sm_active: [DCGM_FI_PROF_SM_UTIL_RATIO, DCGM_FI_PROF_SM_ACTIVE]
  gpu_tensor_active: [DCGM_FI_PROF_TENSOR_UTIL_RATIO, DCGM_FI_PROF_PIPE_TENSOR_ACTIVE]
  # MEM_COPY_UTIL is the share of time with any memory traffic, not of the bandwidth, so it is no stand-in.
  gpu_bandwidth: [DCGM_FI_PROF_DRAM_UTIL_RATIO, DCGM_FI_PROF_DRAM_ACTIVE]
  gpu_memory_used:
    - DCGM_FI_DEV_FB_USED_BYTES
    - DCGM_FI_DEV_FB_USED * 1048576
    - dcgm_fb_used * 1048576
  gpu_memory_total:
    - DCGM_FI_DEV_FB_CAPACITY_BYTES
    - DCGM_FI_DEV_FB_TOTAL * 1048576
    - DCGM_FI_DEV_FB_USED_BYTES + DCGM_FI_DEV_FB_FREE_BYTES + DCGM_FI_DEV_FB_RESERVED_BYTES
    - (DCGM_FI_DEV_FB_USED + DCGM_FI_DEV_FB_FREE + DCGM_FI_DEV_FB_RESERVED) * 1048576
    - value: DCGM_FI_DEV_FB_USED_BYTES + DCGM_FI_DEV_FB_FREE_BYTES
      estimated: true
      note: &low Used plus free, which leaves out what the driver reserves.
    - {value: (DCGM_FI_DEV_FB_USED + DCGM_FI_DEV_FB_FREE) * 1048576, estimated: true, note: *low}
    - {value: (dcgm_fb_used + dcgm_fb_free) * 1048576, estimated: true, note: *low}
  gpu_power: [DCGM_FI_DEV_BOARD_POWER_WATTS, DCGM_FI_DEV_POWER_USAGE, dcgm_power_usage]
  gpu_power_limit:
    - DCGM_FI_DEV_BOARD_POWER_LIMIT_ENFORCED_WATTS
    - DCGM_FI_DEV_ENFORCED_POWER_LIMIT
    - DCGM_FI_DEV_BOARD_POWER_LIMIT_REQUESTED_WATTS
    - DCGM_FI_DEV_POWER_MGMT_LIMIT
  gpu_energy: [DCGM_FI_DEV_GPU_ENERGY_JOULES_TOTAL, DCGM_FI_DEV_TOTAL_ENERGY_CONSUMPTION / 1000]
  gpu_temperature: [DCGM_FI_DEV_GPU_TEMP_CELSIUS, DCGM_FI_DEV_GPU_TEMP, dcgm_gpu_temp]
  gpu_clock: [DCGM_FI_DEV_SM_CLOCK_HERTZ, DCGM_FI_DEV_SM_CLOCK * 1e6, dcgm_sm_clock * 1e6]
  gpu_throttle: [DCGM_FI_DEV_CLOCKS_EVENT_REASONS, DCGM_FI_DEV_CLOCK_THROTTLE_REASONS]
  gpu_xid: [DCGM_FI_DEV_XID_ERROR, DCGM_FI_DEV_XID_ERRORS, dcgm_xid_errors, 'label(DCGM_EXP_XID_ERRORS_COUNT, xid)']
  gpu_ecc: DCGM_FI_DEV_ECC_DBE_VOL_TOTAL
  # These are rates already, whatever their TYPE line says.
  gpu_nvlink:
    - DCGM_FI_PROF_NVLINK_TX_BYTES + DCGM_FI_PROF_NVLINK_RX_BYTES
    - DCGM_FI_DEV_NVLINK_THROUGHPUT_BYTES_PER_SECOND
    - {value: DCGM_FI_DEV_NVLINK_BANDWIDTH_TOTAL * 1024000, note: DCGM gives thousands of KiB a second.}
  gpu_pcie: DCGM_FI_PROF_PCIE_TX_BYTES + DCGM_FI_PROF_PCIE_RX_BYTES

hints:
  gpu_util: add DCGM_FI_DEV_GPU_UTIL to the exporter's counters file (-f)
  gpu_sm_active: add DCGM_FI_PROF_SM_ACTIVE to the exporter's counters file (-f); it needs a data-centre GPU
  gpu_tensor_active: add DCGM_FI_PROF_PIPE_TENSOR_ACTIVE to the exporter's counters file (-f); it needs a data-centre GPU
  gpu_bandwidth: add DCGM_FI_PROF_DRAM_ACTIVE to the exporter's counters file (-f); it needs a data-centre GPU
  gpu_memory_used: add DCGM_FI_DEV_FB_USED to the exporter's counters file (-f)
  gpu_memory_total: add DCGM_FI_DEV_FB_TOTAL to the exporter's counters file (-f)
  gpu_power: add DCGM_FI_DEV_POWER_USAGE to the exporter's counters file (-f); a vGPU guest has none
  gpu_temperature: add DCGM_FI_DEV_GPU_TEMP to the exporter's counters file (-f); a vGPU guest has none
  gpu_clock: add DCGM_FI_DEV_SM_CLOCK to the exporter's counters file (-f)
  gpu_throttle: add DCGM_FI_DEV_CLOCKS_EVENT_REASONS to the exporter's counters file (-f); on DCGM 3 its name is DCGM_FI_DEV_CLOCK_THROTTLE_REASONS
  gpu_xid: some exporters write DCGM_FI_DEV_XID_ERRORS only after the first error
  gpu_ecc: add DCGM_FI_DEV_ECC_DBE_VOL_TOTAL to the exporter's counters file (-f)
  gpu_nvlink: add DCGM_FI_PROF_NVLINK_TX_BYTES and _RX_BYTES to the exporter's counters file (-f), if the card has NVLink
  gpu_pcie: add DCGM_FI_PROF_PCIE_TX_BYTES and _RX_BYTES to the exporter's counters file (-f)
