"""A workload's calls on a replica, seen from two sides: the work they bring, and the limits they have."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from planner.arrays import Columns, Floats
from planner.demand.lengths import BIN_WEIGHTS, mean_of, mean_square_of
from planner.demand.traffic import Traffic
from planner.performance.step import Replicas
from planner.serving.reuse import LINK_UTILISATION, CacheSetting
from planner.serving.tails import TINY


@dataclass(frozen=True)
class Work(Columns):
    """What the mean call asks of a replica. Every field is a plain mean, so mixtures are averages."""

    new_tokens: Floats
    """Input that has to be computed."""
    new_token_positions: Floats
    """The sum of those tokens' positions in their prompt."""
    chunks: Floats
    """The steps that its prefill takes."""
    serial_tokens: Floats
    """Those of its tokens that a pipeline does not overlap with others of them."""
    lone_chunk_token_s: Floats
    """A full chunk alone on the replica, times the new tokens."""
    late_chunk_token_s: Floats
    """How much longer that is at twice the position, times the new tokens."""
    decode_steps: Floats
    decode_contexts: Floats
    """The sum of the context lengths at those steps."""
    decode_squares: Floats
    """And of their squares."""
    solo_decode_s: Floats
    """Those steps, alone on the replica."""
    prefill_s: Floats
    prefill_size: Floats
    """Its prefill in seconds of full chunks, which leaves out what a step pays just once."""
    prefill_square: Floats
    saturated_s: Floats
    """A replica's time for each call when its batch or its prefill budget is full."""
    kept_byte_s: Floats
    """GPU memory held as cache, times how long."""
    link_busy_s: Floats
    """Time on the link or the PCIe slots over which contexts are restored, whichever is longer."""
    link_square_s2: Floats


@dataclass(frozen=True)
class Caller(Columns):
    """A workload as it experiences a replica. Quantiles are on the last axis; cold precedes warm."""

    idle_first_token_s: Floats
    chunks: Floats
    hit_share: Floats
    prefill_s: Floats
    prefill_variance_s2: Floats
    decode_steps: Floats
    solo_step_s: Floats
    calls: Floats
    """Of a request, retries included."""
    calls_variance: Floats
    first_token_limit_s: Floats
    per_token_limit_s: Floats
    response_limit_s: Floats
    miss_share: Floats


@dataclass(frozen=True)
class Calls(Columns):
    """One row for each replica."""

    work: Work
    caller: Caller
    stored_byte_s: Floats
    """Room that a call takes in a cache tier, times how long."""
    restored_bytes: Floats
    """Read from the tier, by the mean call."""
    restore_s: Floats
    """Of a prefix of mean length."""


def calls_on(fleet: Replicas, links: Floats, traffic: Traffic, cache: CacheSetting) -> Calls:
    """Price a workload's calls on each replica of a one-dimensional fleet.

    A row of `links` holds the speed of the replica's restore link in GB/s, and its share of that link.
    """
    rows = len(links)
    wide, link = fleet.take(np.arange(rows)[:, None]), links[:, :1]
    inputs, steps = traffic.inputs.edges, np.maximum(traffic.outputs.edges - 1, 0)
    hit = traffic.warm_share * cache.found_share(traffic)

    # The last token is always computed.
    common = np.minimum(traffic.shared_prefix_tokens, inputs - 1).clip(0)
    cold_s = warm_s = warm_work_s = wide.prefill_s(inputs - common, common)
    prefix, restore_s = np.zeros_like(cold_s), np.zeros_like(cold_s)
    if hit:
        own = np.minimum(inputs * traffic.prefix_share, inputs - 1 - common).clip(0)
        rest_s = wide.prefill_s(inputs - common - own, common + own)
        fetch_s = wide.restore_s(own, link * LINK_UTILISATION)
        pays = rest_s + fetch_s < cold_s
        prefix, restore_s = own * pays, fetch_s * pays
        warm_work_s = np.where(pays, rest_s, cold_s)
        warm_s = warm_work_s + restore_s

    def mixed(cold: Floats, warm: Floats) -> Floats:
        return np.asarray((1 - hit) * cold + hit * warm)

    def column(value: float | Floats) -> Floats:
        return np.broadcast_to(np.asarray(value, dtype=float), (rows,))

    cold_work_s, warm_work_s = cold_s - wide.request_overhead_s, warm_work_s - wide.request_overhead_s
    mean_steps = max(float(mean_of(steps)), 1e-6)
    context = traffic.inputs.mean + float(mean_square_of(steps)) / mean_steps / 2
    solo_step_s = fleet.step_s(1.0, context)
    restored_bytes = hit * mean_of(wide.stored_bytes(prefix) * (prefix > 0))
    residence_s, own_tokens = cache.residence_s(traffic), float(mean_of(inputs - common))
    cold, warm = np.broadcast_to(inputs - common, prefix.shape), inputs - common - prefix
    new_tokens = mixed(mean_of(cold), mean_of(warm))
    position = (mean_square_of(inputs) - mixed(mean_square_of(common), mean_square_of(common + prefix))) / 2
    position = position / new_tokens
    lane_tokens = wide.chunk_tokens / wide.dp
    lone_s, late_s = (fleet.step_s(1.0, context, lane_tokens[:, 0], at) for at in (position, 2 * position))
    prefill_s = mixed(mean_of(cold_work_s), mean_of(warm_work_s))
    link_s = wide.stored_bytes(prefix) / (links.prod(axis=1, keepdims=True) * 1e9)
    pcie_s = wide.sequence_bytes(prefix) / wide.restore_bytes_per_s
    # Each lane has PCIe slots of its own.
    busy_s = np.maximum(link_s, pcie_s / wide.dp) * (prefix > 0)
    saturated_s = _saturated_s(fleet, traffic.inputs.mean, new_tokens, position, mean_steps, context)

    def size_s(tokens: Floats) -> Floats:
        later = (inputs - tokens / 2) / position[:, None] - 1
        return tokens / lane_tokens * np.maximum(lone_s[:, None] + (late_s - lone_s)[:, None] * later, TINY)

    def serial(tokens: Floats) -> Floats:
        stage_tokens = lane_tokens / wide.pp
        return mean_of(tokens // lane_tokens * stage_tokens + np.minimum(tokens % lane_tokens, stage_tokens))

    cold_size_s, warm_size_s = size_s(cold), size_s(warm)
    input_variance = float(mean_square_of(inputs) - mean_of(inputs) ** 2)
    work = Work(
        new_tokens=new_tokens,
        new_token_positions=new_tokens * position,
        chunks=mixed(_chunks(cold, lane_tokens), _chunks(warm, lane_tokens)),
        serial_tokens=mixed(serial(cold), serial(warm)),
        lone_chunk_token_s=new_tokens * lone_s,
        late_chunk_token_s=new_tokens * (late_s - lone_s),
        decode_steps=column(mean_steps),
        decode_contexts=column(mean_steps * context),
        decode_squares=column(
            mean_steps * (context**2 + input_variance + (context - traffic.inputs.mean) ** 2 / 3)
        ),
        solo_decode_s=mean_steps * solo_step_s,
        prefill_s=prefill_s,
        prefill_size=mixed(mean_of(cold_size_s), mean_of(warm_size_s)),
        prefill_square=mixed(mean_square_of(cold_size_s), mean_square_of(warm_size_s)),
        saturated_s=saturated_s,
        kept_byte_s=fleet.sequence_bytes(own_tokens) * (residence_s if cache.tier == "gpu" else 0),
        link_busy_s=hit * mean_of(busy_s),
        link_square_s2=hit * mean_square_of(np.maximum(link_s, pcie_s / np.sqrt(wide.dp)) * (prefix > 0)),
    )
    card, limits = traffic.card, traffic.limits
    caller = Caller(
        idle_first_token_s=np.stack([cold_s, warm_s], axis=1),
        chunks=np.maximum(
            np.stack([(inputs - common) / lane_tokens, (inputs - common - prefix) / lane_tokens], axis=1), 1
        ),
        hit_share=column(hit),
        prefill_s=prefill_s,
        prefill_variance_s2=mixed(mean_square_of(cold_work_s), mean_square_of(warm_work_s)) - prefill_s**2,
        decode_steps=np.broadcast_to(steps, (rows, len(steps))),
        solo_step_s=solo_step_s,
        calls=column(traffic.calls_per_request),
        calls_variance=column(
            _rounding_variance(card.calls_per_request) * (1 + card.retries) ** 2
            + _rounding_variance(card.retries) * card.calls_per_request
        ),
        first_token_limit_s=column(limits.first_token_s),
        per_token_limit_s=column(limits.per_token_s),
        response_limit_s=column(limits.response_s),
        miss_share=column(limits.miss_share),
    )
    stored_byte_s = fleet.stored_bytes(own_tokens) * residence_s
    return Calls(work, caller, stored_byte_s, restored_bytes, mean_of(restore_s))


def _rounding_variance(mean: float) -> float:
    """Of a count that is one of the two whole numbers beside its mean."""
    return mean % 1 * (1 - mean % 1)


def _chunks(tokens: Floats, lane_tokens: Floats) -> Floats:
    """The mean number of steps for a prompt, whose length is uniform between these quantiles."""
    low, high = tokens[..., :-1] / lane_tokens, tokens[..., 1:] / lane_tokens + 1e-6

    def area(chunks: Floats) -> Floats:
        return np.asarray(np.ceil(chunks) * (chunks - (np.ceil(chunks) - 1) / 2))

    return np.asarray(np.maximum((area(high - 1e-6) - area(low - 1e-6)) / (high - low), 1) @ BIN_WEIGHTS)


def _saturated_s(
    fleet: Replicas, inputs: float, new_tokens: Floats, position: Floats, steps: float, context: float
) -> Floats:
    """A replica's time for each call when it is never short of calls, preemption included."""
    held = fleet.kv_capacity_bytes / np.maximum(fleet.sequence_bytes(context), 1)
    by_memory = np.maximum(held, 1) / (steps + 1)
    arrivals = np.minimum(fleet.chunk_tokens / new_tokens, fleet.max_sequences / (steps + 1))
    fills_memory, arrivals = by_memory < arrivals, np.minimum(by_memory, arrivals)

    # Between two finishes the batch grows by one call's output, into a gap smaller than one sequence.
    preempted = fills_memory * steps * fleet.token_bytes / np.maximum(fleet.sequence_bytes(inputs + steps), 1)
    tokens = new_tokens + preempted * inputs
    position = (new_tokens * position + preempted * inputs**2 / 2) / tokens
    arrivals = np.minimum(arrivals, fleet.chunk_tokens / tokens)
    batch, prompts = np.maximum(arrivals * steps, 1), arrivals * (1 + preempted)
    full_lanes = arrivals * tokens * fleet.dp / fleet.chunk_tokens
    mixed_share = np.maximum(-np.expm1(-prompts), np.minimum(full_lanes, 1))
    lanes = np.maximum(prompts, full_lanes) / mixed_share
    mixed_s = fleet.step_s(batch, context, arrivals * tokens / mixed_share, position, lanes)
    return np.asarray((mixed_share * mixed_s + (1 - mixed_share) * fleet.step_s(batch, context)) / arrivals)


def mixed_calls_on(
    fleet: Replicas, links: Floats, traffic: Sequence[Traffic], caches: Sequence[CacheSetting]
) -> Calls:
    """The same, where each of one or more rows has its own workload and cache setting."""
    alike: dict[tuple[int, CacheSetting], list[int]] = {}
    for row, (own, cache) in enumerate(zip(traffic, caches, strict=True)):
        alike.setdefault((id(own), cache), []).append(row)
    groups = [np.array(rows) for rows in alike.values()]
    parts = [calls_on(fleet.take(rows), links[rows], traffic[rows[0]], caches[rows[0]]) for rows in groups]
    return Calls.stack(parts).take(np.argsort(np.concatenate(groups)))
