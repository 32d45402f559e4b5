version: 1
name: Canary
engine: unknown

# Kvetch adds these series to the scrapes of a target that has a canary. They give what the engine's own do not.
signals:
  ttft: {histogram: kvetch_canary_ttft_seconds, estimated: true, note: "Measured from here by the canary's short probes, and not on users' requests."}
  itl: {histogram: kvetch_canary_itl_seconds, estimated: true, note: The gaps between the chunks of the canary's probes.}
  tpot: {histogram: kvetch_canary_tpot_seconds, estimated: true, note: Measured on the canary's probes.}
