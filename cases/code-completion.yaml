# A starting card: completion in an editor. Change the demand, the privacy class and the models to your own.
# Lengths and peak are those of the Azure LLM inference trace of 2023, code part
# (Microsoft Azure; Patel et al., "Splitwise", ISCA 2024; CC BY 4.0). The other figures are examples.
name: Code completion
workloads:
  completion:
    task: Suggests the next lines as a developer types
    demand: {users: 1000, requests_per_user_per_day: 300}
    hours: office
    peak_factor: 4.1              # the busiest minute over the busiest hour: this traffic comes in bursts
    growth: 20%                   # a year
    input_tokens: {mean: 2048, p95: 7315, max: 7437}
    output_tokens: {mean: 28, p95: 90, max: 1899}
    latency: {first_token: 500 ms, per_token: 25 ms}
    privacy: confidential         # public, internal, confidential or restricted
    models: [Qwen/Qwen3-30B-A3B]
    # That trace does not show reuse. `planner trace` measures it in a log that has prefix ids.
    # reuse: {share: 50%, interval: 20 s}
