# A starting card: analysis of long documents. Change the demand, the privacy class and the models to your own.
# Lengths, peak and reuse are those of the first 9,000 requests of Mooncake's conversation trace, from a
# long-context assistant (Mooncake project, FAST 2025; Apache-2.0). The other figures are examples.
name: Long-document analysis
workloads:
  analysis:
    task: Answers questions about long documents
    demand: {users: 1000, requests_per_user_per_day: 30}
    hours: office
    peak_factor: 1.24             # the busiest minute over the busiest hour
    growth: 20%                   # a year
    input_tokens: {mean: 12207, p95: 39918, max: 124847}
    output_tokens: {mean: 347, p95: 713, max: 2000}
    reuse: {share: 35.3%, cold: 33.8%, interval: 175 s}
    latency: {first_token: 10 s, per_token: 50 ms}
    privacy: confidential         # public, internal, confidential or restricted
    models: [openai/gpt-oss-120b] # or capability: {arena_text: 1350}
    # survive: node
