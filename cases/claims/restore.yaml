# The claim: a 128K context comes back from shared storage in 273 ms, against 2.8 s to recompute it.
# It names no model or system. Here the fleet is fixed, and its contexts are too many for server memory.
# Read restore_s under `reuse` in the plan. See docs/claims.md.
name: Restore 128K from shared storage
years: 1
allow: {placements: [private], gpus: [b300]}
fleet:
  orders:
    - {server: 8x-b300, count: 1}
    - {shared_cache: nvme-node-8, count: 1}
workloads:
  documents:
    task: Returns to a long document after a while
    demand: {requests_per_second: 0.8}
    hours: always
    peak_factor: 1
    input_tokens: {mean: 128K, p95: 128K}
    output_tokens: {mean: 200, p95: 200}
    latency: {first_token: 5 s}
    reuse: {share: 98%, cold: 1%, interval: 2 h}
    privacy: restricted
    models: [moonshotai/Kimi-K2.5]
