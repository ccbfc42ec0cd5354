# A starting card: chat. Change the demand, the privacy class and the models to your own.
# Lengths and peak are those of the Azure LLM inference trace of 2023, conversation part
# (Microsoft Azure; Patel et al., "Splitwise", ISCA 2024; CC BY 4.0). The other figures are examples.
name: Chat
workloads:
  chat:
    task: Answers questions in a chat window
    demand: {users: 5000, requests_per_user_per_day: 20}
    hours: daytime                # or always, office, or 24 weights
    peak_factor: 1.53             # the busiest minute over the busiest hour
    growth: 20%                   # a year
    input_tokens: {mean: 1155, p95: 4083, max: 14050}
    output_tokens: {mean: 211, p95: 451, max: 1000}
    latency: {first_token: 2 s, per_token: 50 ms}
    privacy: internal             # public, internal, confidential or restricted
    capability: {arena_text: 1350}
    # That trace does not show reuse. This is the reuse of Mooncake's conversation trace (FAST 2025):
    # reuse: {share: 35%, cold: 34%, interval: 3 min}
    # pipeline: {guardrails: {}, logging: {retention: 90 days}}
