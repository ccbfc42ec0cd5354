"""The steady state of a pool of replicas under random arrivals.

Each replica batches continuously, and prefills in arrival order, a chunk a step. The router sends a
call to the replica with the least prefill waiting, then with the fewest calls running.

The state is written in terms of the calls that arrive in one engine step, from which the step time
follows directly. The arrival rate is their ratio.
"""

from dataclasses import dataclass

import numpy as np

from planner.arrays import Flags, Floats
from planner.performance.step import Replicas
from planner.serving.calls import Work
from planner.serving.reuse import LINK_UTILISATION
from planner.serving.tails import TINY, erlang_c

# Even work with no latency limit stays this far from saturation, where queues never drain.
MAX_UTILISATION = 0.95


@dataclass(frozen=True)
class Pressure:
    """What any call meets on a replica of the pool."""

    calls_per_s: Floats
    """On one replica."""
    stable: Flags
    step_s: Floats
    """The mean, prefill included."""
    decode_step_s: Floats
    """A step with no prefill."""
    full_step_s: Floats
    """A step with a full chunk of prefill: the slowest."""
    solo_step_s: Floats
    stall_variance_s2: Floats
    """That others' prefill adds to a call's decoding, for each step of it."""
    batch_variance_s2: Floats
    """Of the step time, as the batch grows and shrinks."""
    chunk_delay_s: Floats
    """What the decoding batch adds to each chunk of a prefill."""
    entry_delay_s: Floats
    """Waiting for the step to end, and sharing the next with other prompts."""
    wait_chance: Floats
    mean_wait_s: Floats
    """Of a call that has to wait, for prefill or for memory."""
    running: Floats
    """Calls held by one replica."""
    slots: Floats
    """Calls that one replica can hold."""


def most_arrivals_per_step(fleet: Replicas, work: Work) -> Floats:
    """Where the prefill budget or the batch is full."""
    context = work.decode_contexts / work.decode_steps
    slots = np.minimum(
        fleet.max_sequences, fleet.kv_capacity_bytes / np.maximum(fleet.sequence_bytes(context), 1)
    )
    return np.asarray(np.minimum(fleet.chunk_tokens / work.new_tokens, slots / (work.decode_steps + 1)))


def pressure_at(fleet: Replicas, work: Work, arrivals_per_step: Floats, replicas: Floats) -> Pressure:
    context = work.decode_contexts / work.decode_steps
    position = work.new_token_positions / work.new_tokens
    decoding = arrivals_per_step * work.decode_steps
    batch = decoding + 1  # a call sees the others, and itself

    # Data-parallel attention gives a replica several lanes, and a prompt is prefilled in just one.
    lanes, lane_tokens = fleet.dp, fleet.chunk_tokens / fleet.dp
    budget_used = np.minimum(arrivals_per_step * work.new_tokens / fleet.chunk_tokens, 1)
    lane_share = budget_used - (1 - budget_used) * np.expm1(-arrivals_per_step / lanes)
    mixed_share = np.maximum(1 - (1 - lane_share) ** lanes, lane_share)
    lane_prompts = np.maximum(arrivals_per_step / lanes / lane_share, 1)
    prompts = lane_prompts * lanes * lane_share / mixed_share
    chunk_tokens = arrivals_per_step * work.new_tokens / mixed_share
    busy_lanes = 1 + (lanes - 1) * lane_share

    decode_s = fleet.step_s(batch, context)
    mixed_s = fleet.step_s(batch, context, chunk_tokens, position, prompts)
    full_s = np.maximum(fleet.step_s(batch, context, lane_tokens * busy_lanes, position, busy_lanes), mixed_s)
    lone_full_s = fleet.step_s(1.0, context, lane_tokens, position)
    one_more_s = fleet.step_s(batch + 1, context) - decode_s
    stall_s = mixed_share * (mixed_s - decode_s)
    step_s = decode_s + stall_s
    calls_per_s = arrivals_per_step / step_s

    # Prefill is a queue of its own, with the pool's lanes as its servers.
    prefilling = lane_share * mixed_s / step_s
    backlogged = np.minimum(budget_used * full_s / step_s, np.maximum(prefilling, budget_used))
    size_spread = work.prefill_square_s2 / np.maximum(work.prefill_s**2, TINY)
    prefill_chance = erlang_c(replicas * lanes, prefilling)
    service_s = np.maximum(lanes * prefilling / calls_per_s, work.prefill_s)
    prefill_wait_s = service_s * size_spread / 2 / (replicas * lanes * np.maximum(1 - backlogged, TINY))

    # So is KV memory, with every place for a sequence as a server.
    free_bytes = fleet.kv_capacity_bytes - calls_per_s * work.kept_byte_s
    slots = np.minimum(fleet.max_sequences, free_bytes / np.maximum(fleet.sequence_bytes(context), 1))
    running = decoding + calls_per_s * (service_s + prefill_chance * prefill_wait_s)
    places = np.maximum(slots, TINY)
    occupied = np.minimum(running / places, 1)
    # A fuller batch is slower, which keeps calls longer: swings grow by this feedback.
    feedback = np.minimum((stall_s + decoding * one_more_s) / step_s, MAX_UTILISATION)
    servers = np.maximum(replicas * places * (1 - feedback), 1)
    memory_chance = erlang_c(servers, occupied)
    memory_wait_s = (
        running / calls_per_s / (replicas * places * np.maximum((1 - occupied) * (1 - feedback), TINY))
    )
    wait_chance = np.minimum(prefill_chance + memory_chance, 1)

    # Routing evens out the number of prompts that a replica gets, but not their sizes.
    clustering = 1 / (1 - stall_s / step_s * np.minimum(prefill_chance / prefilling, 1))
    stall_variance = stall_s**2 / arrivals_per_step * (size_spread - 1 + 1 / replicas) * clustering**2
    batch_variance = (one_more_s * step_s / decode_s) ** 2 * decoding / (1 - feedback) / replicas
    return Pressure(
        calls_per_s=calls_per_s,
        stable=(budget_used <= MAX_UTILISATION)
        & (running <= MAX_UTILISATION * slots)
        & (slots >= 1)
        & (calls_per_s * work.link_busy_s <= LINK_UTILISATION),
        step_s=step_s,
        decode_step_s=decode_s,
        full_step_s=full_s,
        solo_step_s=work.solo_decode_s / work.decode_steps,
        stall_variance_s2=stall_variance,
        batch_variance_s2=batch_variance,
        chunk_delay_s=np.maximum(full_s - lone_full_s, 0),
        entry_delay_s=np.minimum(decoding, 1) * decode_s / 2 + mixed_s * (1 - 1 / lane_prompts),
        wait_chance=wait_chance,
        mean_wait_s=(prefill_chance * prefill_wait_s + memory_chance * memory_wait_s) / wait_chance + TINY,
        running=running,
        slots=slots,
    )
