"""A workload's calls on a replica, seen from two sides: the work they bring, and the limits they have."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from planner.arrays import Columns, Floats
from planner.demand.lengths import mean_of, mean_square_of
from planner.demand.traffic import Traffic
from planner.performance.step import Replicas
from planner.serving.reuse import LINK_UTILISATION, CacheSetting


@dataclass(frozen=True)
class Work(Columns):
    """What the mean call asks of a replica. Every field is a plain mean, so mixtures are averages."""

    new_tokens: Floats
    """Input that has to be computed."""
    new_token_positions: Floats
    """The sum of those tokens' positions in their prompt."""
    decode_steps: Floats
    decode_contexts: Floats
    """The sum of the context lengths at those steps."""
    solo_decode_s: Floats
    """Those steps, alone on the replica."""
    prefill_s: Floats
    prefill_square_s2: Floats
    kept_byte_s: Floats
    """GPU memory held as cache, times how long."""
    link_busy_s: Floats
    """Time on the link over which contexts are restored."""


@dataclass(frozen=True)
class Caller(Columns):
    """A workload as it experiences a replica. Quantiles are on the last axis; cold precedes warm."""

    idle_first_token_s: Floats
    chunks: Floats
    hit_share: Floats
    decode_steps: Floats
    solo_step_s: Floats
    calls: Floats
    retry_share: Floats
    """The share of requests that make one more call."""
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
    hit = traffic.warm_share * cache.found_share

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
    work = Work(
        new_tokens=mixed(mean_of(inputs - common), mean_of(inputs - common - prefix)),
        new_token_positions=(
            mean_square_of(inputs) - mixed(mean_square_of(common), mean_square_of(common + prefix))
        )
        / 2,
        decode_steps=column(mean_steps),
        decode_contexts=column(mean_steps * context),
        solo_decode_s=mean_steps * solo_step_s,
        prefill_s=mixed(mean_of(cold_work_s), mean_of(warm_work_s)),
        prefill_square_s2=mixed(mean_square_of(cold_work_s), mean_square_of(warm_work_s)),
        kept_byte_s=fleet.sequence_bytes(own_tokens) * (residence_s if cache.tier == "gpu" else 0),
        link_busy_s=restored_bytes / (links.prod(axis=1) * 1e9),
    )
    card, limits, lane_tokens = traffic.card, traffic.limits, wide.chunk_tokens / wide.dp
    caller = Caller(
        idle_first_token_s=np.stack([cold_s, warm_s], axis=1),
        chunks=np.maximum(
            np.stack([(inputs - common) / lane_tokens, (inputs - common - prefix) / lane_tokens], axis=1), 1
        ),
        hit_share=column(hit),
        decode_steps=np.broadcast_to(steps, (rows, len(steps))),
        solo_step_s=solo_step_s,
        calls=column(card.calls_per_request),
        retry_share=column(min(1.0, card.retries * card.calls_per_request)),
        first_token_limit_s=column(limits.first_token_s),
        per_token_limit_s=column(limits.per_token_s),
        response_limit_s=column(limits.response_s),
        miss_share=column(limits.miss_share),
    )
    stored_byte_s = fleet.stored_bytes(own_tokens) * residence_s
    return Calls(work, caller, stored_byte_s, restored_bytes, mean_of(restore_s))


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
