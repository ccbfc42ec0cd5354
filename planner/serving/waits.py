"""The wait for a first token: for the step under way, for earlier prompts, and for the restore link."""

from dataclasses import dataclass

import numpy as np

from planner.arrays import Floats
from planner.performance.step import Replicas
from planner.serving.batching import Batching
from planner.serving.calls import Work
from planner.serving.tails import NEARLY_ONE, TINY, erlang_c


@dataclass(frozen=True)
class PrefillWait:
    meeting: Floats
    """The chance that a call's replica is in a mixed step."""
    unavoided: Floats
    """That chance over what it would be with no choice of replica."""
    mean_s: Floats
    variance_s2: Floats
    overflow_s: Floats
    """The part of the mean whose arrivals do not fit into the call's own step."""
    overflow_variance_s2: Floats
    long_step_s: Floats
    """The mixed step that an arrival meets, which is more often a long one."""


def prefill_wait(fleet: Replicas, work: Work, steps: Batching, replicas: Floats) -> PrefillWait:
    """An M/G/c queue whose servers are the pool's lanes, and which takes in prompts only between steps."""
    lanes, several, spread = fleet.dp, fleet.dp > 1, steps.size_spread
    mixed_s, full_s, token_load = steps.mixed_s, steps.full_s, steps.token_load
    prefilling = np.maximum(steps.mixed_share * mixed_s / steps.step_s, TINY)
    meeting = erlang_c(replicas, prefilling)

    lane_s = work.new_tokens * full_s * lanes / fleet.chunk_tokens
    backlogged = np.where(several, steps.budget_used, np.minimum(steps.calls_per_s * lane_s, prefilling))
    backlogged = np.minimum(backlogged, NEARLY_ONE)
    queued = np.minimum(erlang_c(replicas * lanes, backlogged), meeting)
    queue_s = lane_s * spread / 2 / (replicas * lanes * (1 - backlogged))
    # The mean square of that wait over its squared mean: Takacs's formula, for sizes with a gamma distribution.
    queue_spread = 2 * backlogged + 4 / 3 * (1 - backlogged) * (2 - 1 / spread)

    piece_s = steps.prompt_s * steps.even_lanes / work.chunks
    rivals = 1 + (np.minimum(steps.pieces, lanes) - 1) * (1 - 1 / spread) ** 2
    long_step_s = np.minimum(mixed_s + rivals * piece_s**2 * (spread - 1) / mixed_s, full_s)
    cycle_s = np.minimum((steps.decode_s + steps.opening_s) / (1 - token_load), mixed_s)
    gate_s = np.where(several, long_step_s, cycle_s)
    # Prompts that come while a call waits join its step, as far as there is room, and make it longer.
    gathering_s = gate_s + np.minimum(queue_s * queued / meeting / (1 + token_load), (full_s - gate_s) / 2)
    step_wait_s = gate_s / 2 + token_load * gathering_s * ~several
    step_variance = gate_s**2 / 12 + (long_step_s - mixed_s) * mixed_s * several

    mean_s = meeting * step_wait_s + queued * queue_s
    square_s2 = meeting * (step_wait_s**2 + step_variance)
    square_s2 += queued * queue_s * (queue_s * queue_spread + 2 * step_wait_s)
    overflow_s = queue_s**2 / (queue_s + full_s)
    return PrefillWait(
        meeting=meeting,
        unavoided=np.minimum(meeting / prefilling, 1),
        mean_s=mean_s,
        variance_s2=square_s2 - mean_s**2,
        overflow_s=queued * overflow_s,
        overflow_variance_s2=queued * (queue_spread - queued) * overflow_s**2,
        long_step_s=long_step_s,
    )


def with_link_wait(prefill: PrefillWait, work: Work, calls_per_s: Floats) -> tuple[Floats, Floats, Floats]:
    """Adds the link's M/G/1 wait, and gives the sum as a chance, a least wait and an exponential's mean."""
    link_load = np.minimum(calls_per_s * work.link_busy_s + TINY, NEARLY_ONE)
    link_s = calls_per_s * work.link_square_s2 / 2 / (1 - link_load)
    mean_s = prefill.mean_s + link_s
    square_s2 = prefill.variance_s2 + link_s**2 * (2 / link_load - 1) + mean_s**2
    chance = prefill.meeting + (1 - prefill.meeting) * link_load
    # Where the wait varies more than an exponential does, fewer calls are taken to wait, for longer.
    chance = np.maximum(np.minimum(chance, 2 * mean_s**2 / (square_s2 + TINY**2)), TINY)
    waited_s = mean_s / chance
    spread_s = np.minimum(np.sqrt(np.maximum(square_s2 / chance - waited_s**2, 0)), waited_s) + TINY
    return chance, waited_s - spread_s, spread_s
