version: 1
description: Two replicas prefill and two decode, behind a router, and nothing is wrong.
causes: none
replicas: 4
prefill-replicas: 2
router: true
settings: {rate: 3, user-tokens: 900, kv-link: 2}
