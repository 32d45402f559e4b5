version: 1
description: A whole day, with a quiet night, a busy afternoon and short bursts.
duration: 24 h
settings: {rate: 2.2, daily-swing: 70%, burst-every: 15 min, max-batch: 128}
