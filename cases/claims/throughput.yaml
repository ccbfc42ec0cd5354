# The claim: a fifth of a rack gives 20,000 tokens a second, and more again at 90% cache hits.
# This case asks for that rate, input counted, within limits that a developer would accept. See docs/claims.md.
name: 20,000 tokens a second
years: 1
allow: {placements: [private], gpus: [b300]}
workloads:
  coding:
    task: Coding help with recurring repository context
    demand: {requests_per_second: 1.6}
    hours: always
    peak_factor: 1
    input_tokens: {mean: 12000, p95: 40000, max: 128K}
    output_tokens: {mean: 500, p95: 1500, max: 8000}
    latency: {first_token: 6 s, per_token: 40 ms}
    reuse: {share: 35%, interval: 2 min}
    privacy: restricted
    models: [moonshotai/Kimi-K2.7-Code]
