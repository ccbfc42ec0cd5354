"""Closed load, as benchmarks apply it: a fixed number of clients, each sending again as soon as it is answered."""

from typing import NamedTuple

import numpy as np

from planner.arrays import Floats
from planner.performance.step import Amount, Replicas


class Means(NamedTuple):
    ttft_s: Floats
    tpot_s: Floats
    output_tps: Floats


def closed_load(fleet: Replicas, concurrency: Amount, input_tokens: Amount, output_tokens: Amount) -> Means:
    """Infinite `concurrency` saturates the replica; its first-token time then leaves out the endless queue."""
    context = input_tokens + output_tokens / 2
    fit = np.maximum(fleet.kv_capacity_bytes / np.maximum(fleet.sequence_bytes(context), 1), 1)
    running = np.minimum(np.minimum(concurrency, fit), fleet.max_sequences)
    decode_s = fleet.step_s(running, context)
    prompt_s = fleet.prefill_s(input_tokens) - fleet.request_overhead_s
    together = np.maximum(running / output_tokens, 1)
    chunk = np.minimum(together * input_tokens, fleet.chunk_tokens)
    added_s = (
        (fleet.step_s(running, context, chunk, input_tokens / 2, together) - decode_s) * input_tokens / chunk
    )
    tpot_s = decode_s + (running - 1) * added_s / output_tokens
    ttft_s = fleet.request_overhead_s + prompt_s + fleet.burst_share * (running - 1) / 2 * added_s
    response_s = ttft_s + (output_tokens - 1) * tpot_s
    waiting = np.where(np.isfinite(concurrency), concurrency - running, 0)
    return Means(ttft_s + response_s * waiting / running, tpot_s, running * output_tokens / response_s)
