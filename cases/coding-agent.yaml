# A starting card: a coding agent. Change the demand, the privacy class and the models to your own.
# Lengths and reuse are those of 14 anonymised agent sessions from the kv-cache-tester project (Apache-2.0).
# They are among its shorter ones: the mean input of all 739 is 139,924. The other figures are examples.
name: Coding agent
workloads:
  agent:
    task: Reads, edits and tests code until a task is done
    demand: {users: 200, requests_per_user_per_day: 10}
    hours: office
    growth: 30%                   # a year
    calls_per_request: 20
    retries: 2%
    agent: {tool_time: 5 s}       # between calls
    # Of all calls, so the growth of context is already in them.
    input_tokens: {mean: 75128, p95: 131768, max: 196860}
    output_tokens: {mean: 410, p95: 1242, max: 2898}
    reuse: {share: 94.3%, cold: 3.1%, interval: 34 s}
    latency: {first_token: 20 s, per_token: 50 ms}
    privacy: public               # public, internal, confidential or restricted
    models: [moonshotai/Kimi-K2.7-Code, claude-opus-5]
    # review: {share: 10%, cost: 15}
