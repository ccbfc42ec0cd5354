# Starting values, not yet fitted.
format: 1
default_safety_margin: 0.12
constants:
  values: {compute_efficiency: 0.7, fp8_efficiency: 0.9, fp4_efficiency: 0.7, widened_efficiency: 0.7,
    weight_read_efficiency: 0.85, expert_imbalance: 0.05, routing_evenness: 1.5, expert_read_efficiency: 0.9,
    expert_efficiency: 0.6, cache_read_efficiency: 0.8, attention_efficiency: 0.45, layer_us: 40,
    expert_layer_us: 40, pcie_latency_us: 15, link_latency_us: 4, pcie_efficiency: 0.5, link_efficiency: 0.6,
    activation_passes: 15, step_ms: 0.5, sequence_us: 10, launch_us: 400, request_ms: 15, restore_ms: 10,
    restore_efficiency: 0.5, burst_share: 0.1}
  factors: {}
errors:
  measured: {per_token: 0.15, first_token: 0.4, throughput: 0.15}
  calibrated: {per_token: 0.25, first_token: 0.6, throughput: 0.25}
  extrapolated: {per_token: 0.35, first_token: 0.7, throughput: 0.35}
coverage: {gpus: [], attention: [], weights: [], context_tokens: 0, replica_gpus: 0}
