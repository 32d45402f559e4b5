# One engine on this machine, with its GPUs read through nvidia-smi.
version: 1
name: Workstation
targets:
  - localhost:8000
  - nvidia-smi
