"""Turns a replica's work and the calibrated constants into the seconds that each part of a step costs."""

from collections.abc import Callable

import numpy as np

from planner.arrays import Floats
from planner.performance.work import REACHES, Work

Constant = Callable[[str], Floats]
"""A named constant's value for each replica."""

_MS, _US = 1e-3, 1e-6


def costs_of(w: Work, c: Constant) -> dict[str, Floats]:
    """The fields of `step.Replicas`."""
    return {**_weights(w, c), **_attention(w, c), **_overheads(w, c), **_memory(w, c)}


def _flops(w: Work, c: Constant, part: str) -> Floats:
    """The rate of matrix products. Weights that the GPU cannot multiply as they are get widened first."""
    bits = w[f"{part}_bits"]
    fp8 = (bits == 8) & (w["fp8_flops"] > 0)
    fp4 = (bits == 4) & (w["fp4_flops"] > 0) & (w[f"{part}_integer"] == 0)
    rate = np.select(
        [bits == 16, fp8, fp4],
        [w["bf16_flops"], w["fp8_flops"] * c("fp8_efficiency"), w["fp4_flops"] * c("fp4_efficiency")],
        w["bf16_flops"] * c("widened_efficiency"),
    )
    return rate * c("compute_efficiency")


def _weights(w: Work, c: Constant) -> dict[str, Floats]:
    bandwidth = w["memory_bytes_per_s"] * c("weight_read_efficiency")
    imbalance = 1 + c("expert_imbalance") * np.log2(w["ep"])
    evenness = c("routing_evenness")
    return {
        "dense_read_s": (w["dense_bytes"] + 2 * w["head_parameters"]) / bandwidth,
        "dense_token_s": w["dense_flops"] / _flops(w, c, "dense"),
        "expert_read_s": w["expert_bytes"] / bandwidth / c("expert_read_efficiency") * imbalance,
        "expert_token_s": w["expert_flops"] / _flops(w, c, "expert") / c("expert_efficiency") * imbalance,
        "routing_evenness": evenness,
        # Chosen so that one token touches exactly its share of the experts.
        "routing_rate": (1 - np.minimum(w["expert_share"], 0.999)) ** (-1 / evenness) - 1,
    }


def _attention(w: Work, c: Constant) -> dict[str, Floats]:
    bandwidth = w["memory_bytes_per_s"] * c("cache_read_efficiency")
    flops = w["bf16_flops"] * c("attention_efficiency")
    costs = {"window_tokens": w["window_tokens"], "selected_tokens": w["selected_tokens"]}
    for reach in REACHES:
        costs[f"{reach}_decode_s"] = np.hypot(
            w[f"{reach}_bytes"] / bandwidth, w[f"{reach}_decode_flops"] / flops
        )
        costs[f"{reach}_prefill_s"] = w[f"{reach}_prefill_flops"] / flops
    return costs


def _overheads(w: Work, c: Constant) -> dict[str, Floats]:
    tp, hidden_bytes = w["tp"], 2 * w["hidden_size"]
    kernels_us = w["layers"] * c("layer_us") + w["expert_layers"] * c("expert_layer_us")
    collectives = 2 * w["layers"] * (tp > 1)
    latency_us = np.where(w["over_pcie"], c("pcie_latency_us"), c("link_latency_us")) * np.log2(tp)
    link = w["link_bytes_per_s"] * np.where(w["over_pcie"], c("pcie_efficiency"), c("link_efficiency"))
    activations = w["layers"] * hidden_bytes * c("activation_passes") / w["memory_bytes_per_s"]
    return {
        "fixed_s": c("step_ms") * _MS + (kernels_us + collectives * latency_us) * _US,
        "token_s": activations + collectives * hidden_bytes * 2 * (tp - 1) / tp / link,
        "sequence_s": c("sequence_us") * _US + 2 * w["kept_state_bytes"] / w["memory_bytes_per_s"],
        "launch_s": w["layers"] * c("launch_us") * _US,
        "request_overhead_s": c("request_ms") * _MS,
        "restore_fixed_s": c("restore_ms") * _MS,
        "restore_efficiency": c("restore_efficiency"),
        "burst_share": c("burst_share"),
    }


def _memory(w: Work, c: Constant) -> dict[str, Floats]:
    gpus, copies = w["tp"] * w["pp"], w["tp"] / w["dp"]
    lanes = w["dp"] * w["pp"]
    return {
        "pp": w["pp"],
        "dp": w["dp"],
        "chunk_tokens": 8192 * lanes,
        "max_sequences": 1024 * lanes,
        "kv_capacity_bytes": np.maximum(w["cache_room_bytes"], 0) * gpus,
        "longest_sequence_tokens": w["longest_sequence_tokens"],
        "token_bytes": w["kept_bytes_per_token"] * copies,
        "window_token_bytes": w["kept_window_bytes_per_token"] * copies,
        "state_bytes": w["kept_state_bytes"] * copies,
        "stored_token_bytes": w["whole_bytes_per_token"],
        "stored_window_token_bytes": w["whole_window_bytes_per_token"],
        "stored_state_bytes": w["whole_state_bytes"],
        "pcie_bytes_per_s": w["pcie_bytes_per_s"] * copies * w["pp"],
    }
