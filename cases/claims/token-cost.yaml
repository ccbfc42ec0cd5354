# The claim: Kimi K2.7 Code on owned GPUs, with 30 to 40% cache hits, costs under $0.40 per million tokens
# over five years, about 5% of a frontier model. This case grants the terms that such studies use: 20,000
# tokens a second day and night, no peak, no staff and no spare. docs/claims.md withdraws them one by one.
name: Under $0.40 per million tokens
finance: {discount_rate: 0%, leave_out: [staff]}
allow: {placements: [private, frontier], gpus: [h200-sxm, b200, b300]}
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
    privacy: public
    models: [moonshotai/Kimi-K2.7-Code, claude-opus-5]
    split: false
