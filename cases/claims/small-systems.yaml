# The claim: 20,000 tokens a second would take 4,000 Mac minis, at 5 each. Kimi fits on no mini, so this case
# compares on a model that both can run, under one limit. For the other side, add --set allow.gpus=[b300].
# See docs/claims.md.
name: A fleet of small systems
years: 1
allow: {placements: [private], gpus: [m5-pro-64]}
catalog:
  servers:
    mac-mini:
      name: Mac mini, M5 Pro, 64 GB
      gpu: m5-pro-64
      gpu_count: 1
      price: 2699
      max_w: 155
      rack_units: 1
      frontend_gbps: 10
      source: https://www.apple.com/shop/buy-mac/mac-mini
      as_of: '2026-08-25'
      evidence: relayed
workloads:
  chat:
    task: Short questions and answers
    demand: {requests_per_second: 8}
    hours: always
    peak_factor: 1
    input_tokens: 2000
    output_tokens: 500
    latency: {first_token: 15 s, per_token: 100 ms}
    privacy: restricted
    models: [openai/gpt-oss-20b]
