# A starting card: batch work. No public trace fits it, so every figure is an example.
name: Batch
workloads:
  summaries:
    task: Summarises and labels each day's documents
    demand: {requests_per_day: 200000}
    hours: office                 # when the work arrives
    growth: 20%                   # a year
    input_tokens: {mean: 3000, p95: 8000, max: 30000}
    output_tokens: 250
    reuse: {shared_prefix: 500}   # the instructions
    latency: {deadline: 24 h}     # an API's batch price needs 24 h or more
    # With interactive workloads in the case, this moves the work into their quiet hours:
    # idle_hours: true
    privacy: internal             # public, internal, confidential or restricted
    models: [openai/gpt-oss-120b] # or capability: {arena_text: 1350}
