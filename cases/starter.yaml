# A case to start from. Check it with `planner validate FILE`, and plan it with `planner solve FILE`.
# Lines that start with # show keys that you may add. A plan lists every default that it relied on.
name: My first case
years: 5

finance:
  discount_rate: 8%
  # api_price_change: -10%        # a year

# Where owned servers would go. Without this, there is one colocation site without limits.
# sites:
#   main: {power: 80 kW, rack_power: 20 kW, racks: 6, cooling: air}

# Narrows the choice. `planner catalog` lists the ids.
# allow:
#   gpus: [h200-sxm, b200]

# Shipped prices are budget figures. Put your own quotations here.
# catalog:
#   servers:
#     8x-b200: {price: 410000}

workloads:
  assistant:                      # any name
    task: Answers staff questions
    # Or {users: 500, requests_per_user_per_day: 20}, {concurrent_users: 50, think_time: 1 min}
    # or {requests_per_second: 2}.
    demand: {requests_per_day: 10000}
    hours: daytime                # always, daytime, office, or 24 weights
    growth: 20%                   # a year
    input_tokens: 3000            # the mean of one call; or {mean: 3000, p95: 6000, max: 12000}
    output_tokens: 400
    # At the 95th percentile. Batch work gives {deadline: 12 h} instead.
    latency: {first_token: 2 s, per_token: 50 ms}
    # public: anywhere. internal: no frontier API. confidential: owned or rented GPUs. restricted: owned only.
    privacy: internal
    # The least score that a model needs. Name models instead, or as well, to narrow the choice.
    capability: {arena_text: 1350}
    # models: [openai/gpt-oss-120b]
    # reuse: {share: 35%, interval: 5 min}
    # survive: node
