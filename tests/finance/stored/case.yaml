# plan.json, beside this file, is a plan in format 1 for this case. Every later release must open both.
# The case states every price that the plan rests on, so that new catalog prices do not change it.
format: 1
name: Stored
years: 2
finance:
  discount_rate: 10%
  start_date: 2030-01-01
  budget: {capital: 150000}
  leave_out: [storage, network, management, facility, energy, software, support, staff, egress]
sites:
  main: {rack_power: 20 kW, pue: 1.5, carbon_g_per_kwh: 200, rack_load_kg: 800}
allow: {placements: [private, cloud-gpu], servers: [box], cloud_gpus: [hire], shared_caches: []}
catalog:
  gpus:
    chip: {name: Chip, vendor: NVIDIA, memory_gb: 80, memory_gb_per_s: 3000, bf16_tflops: 1000}
  servers:
    box: {gpu: chip, gpu_count: 2, price: 100000, max_w: 2000, typical_w: 1500, idle_w: 500, weight_kg: 40}
  cloud_gpus:
    hire: {gpu: chip, gpu_count: 2, on_demand_per_hour: 10}
  parts:
    optic: {typical_w: 9, max_w: 9}
workloads:
  chat:
    demand: {requests_per_second: 2}
    hours: always
    peak_factor: 1
    input_tokens: 100
    output_tokens: 100
    privacy: public
    models: [meta-llama/Llama-3.1-8B-Instruct]
    measured: [{gpu: chip, requests_per_second: 1}]
