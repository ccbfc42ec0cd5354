"""The steady state of a pool of replicas under random arrivals.

Each replica batches continuously, and prefills in arrival order, a chunk a step. The router sends a
call to the replica with the least prefill to do, then with the fewest calls running.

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
# The largest of k lengths lies about this many standard deviations, times ln k, above their mean.
_LARGEST_OF = 0.65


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
    full_variance_s2: Floats
    """Of that step, whose chunk may be early or late in its prompt."""
    solo_step_s: Floats
    stalls_per_step: Floats
    """Prompts that reach a replica while it only decodes."""
    stall_variance_s2: Floats
    """That others' prefill adds to a call's decoding, for each step of it."""
    swing_steps: Floats
    """How much longer than one step a disturbance lasts."""
    overflow_s: Floats
    """The part of the mean wait whose arrivals do not fit into the call's own step."""
    overflow_variance_s2: Floats
    followers_per_s: Floats
    """Prompts that queue behind a call before its first token, and so stall its decoding."""
    follower_s: Floats
    """The stall that each of them causes, with those that arrive during it."""
    follower_square_s2: Floats
    batch_variance_s2: Floats
    """Of the step time, as the batch grows and shrinks."""
    chunk_delay_s: Floats
    """What the decoding batch adds to each chunk of a prefill."""
    peer_step_s: Floats
    """The least that a chunk takes, when it keeps pace with other lanes."""
    entry_delay_s: Floats
    """Waiting for a decoding step to end."""
    wait_chance: Floats
    least_wait_s: Floats
    mean_wait_s: Floats
    """Of a call that has to wait for prefill or for a link, beyond the least."""
    memory_chance: Floats
    memory_wait_s: Floats
    """Of a call that finds no room in the batch."""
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
    size_spread = np.maximum(work.prefill_square / work.prefill_size**2, 1)

    # Data-parallel attention gives a replica several lanes, and a prompt is prefilled in just one.
    lanes, lane_tokens = fleet.dp, fleet.chunk_tokens / fleet.dp
    step_tokens = arrivals_per_step * work.new_tokens
    budget_used = np.minimum(step_tokens / fleet.chunk_tokens, 1)
    unfilled = np.maximum(arrivals_per_step * work.chunks - step_tokens / lane_tokens, 0)
    mixed_share = np.maximum(1 - (1 - budget_used) ** lanes * np.exp(-unfilled), TINY**2)
    chunk_tokens = step_tokens / mixed_share
    pieces = np.maximum(arrivals_per_step * work.chunks / mixed_share, 1)
    # The lane with the most tokens sets the pace of all.
    largest = 1 + _LARGEST_OF * np.sqrt(size_spread - 1) * np.log(np.minimum(pieces, lanes))
    busiest = np.minimum(chunk_tokens / pieces * (largest + np.maximum(pieces / lanes - 0.5, 0)), lane_tokens)
    several = lanes > 1
    even_lanes = np.clip(chunk_tokens / busiest, 1, lanes)
    prompts = np.where(several, even_lanes, pieces * work.new_tokens / work.serial_tokens)
    full_tokens = lane_tokens * even_lanes

    decode_s = fleet.step_s(batch, context)
    mixed_s = fleet.step_s(batch, context, chunk_tokens, position, prompts)
    full_s = np.maximum(fleet.step_s(batch, context, full_tokens, position, even_lanes), mixed_s)
    one_more_s = fleet.step_s(batch + 1, context) - decode_s
    stall_s = mixed_share * (mixed_s - decode_s)
    step_s = decode_s + stall_s
    calls_per_s = arrivals_per_step / step_s

    # A step pays for each prompt token, and once for having any. Near a full chunk the two are not told apart.
    token_s = np.minimum(
        (full_s - mixed_s + (full_s - decode_s) / 20)
        / (np.maximum(full_tokens - chunk_tokens, 0) + full_tokens / 20),
        (mixed_s - decode_s) / chunk_tokens,
    )
    opening_s, prompt_s = mixed_s - decode_s - token_s * chunk_tokens, token_s * work.new_tokens
    # A prompt that joins others in a step costs less while lanes are idle.
    token_load = np.minimum(calls_per_s * prompt_s * (1 - mixed_share * (1 - even_lanes / lanes)), 0.999)

    # Prefill is a queue of its own, with the pool's lanes as its servers. A prompt also waits for the step
    # under way to end, and its own step lasts until all the prompts in it are done.
    prefilling = np.maximum(mixed_share * mixed_s / step_s, TINY)
    meeting = erlang_c(replicas, prefilling)
    lane_s = work.new_tokens * full_s / lane_tokens
    backlogged = np.clip(calls_per_s * lane_s / lanes, TINY, 0.999)
    backlogged = np.where(several, budget_used, np.minimum(backlogged, prefilling))
    queue_s = lane_s * size_spread / 2 / (replicas * lanes * (1 - backlogged) + TINY)
    queued = np.minimum(erlang_c(replicas * lanes, backlogged), meeting)
    # Takacs's second moment, for sizes with a gamma distribution.
    queue_square = 2 * backlogged + 4 / 3 * (1 - backlogged) * (2 - 1 / size_spread)
    piece_s = token_s * even_lanes * work.new_tokens / work.chunks
    rivals = 1 + (np.minimum(pieces, lanes) - 1) * (1 - 1 / size_spread) ** 2
    long_step_s = np.minimum(mixed_s + rivals * piece_s**2 * (size_spread - 1) / mixed_s, full_s)
    gate_s = np.where(several, long_step_s, np.minimum((decode_s + opening_s) / (1 - token_load), mixed_s))
    later_s = gate_s + np.minimum(queue_s * queued / meeting / (1 + token_load), (full_s - gate_s) / 2)
    step_wait_s = gate_s / 2 + token_load * later_s * ~several
    step_variance = gate_s**2 / 12 + (long_step_s - mixed_s) * mixed_s * several
    wait_s = meeting * step_wait_s + queued * queue_s
    wait_variance = meeting * (step_wait_s**2 + step_variance) - wait_s**2
    wait_variance += queued * queue_s * (queue_s * queue_square + 2 * step_wait_s)
    overflow_s = queue_s**2 / (queue_s + full_s)

    # So is KV memory, with every place for a sequence as a server.
    free_bytes = fleet.kv_capacity_bytes - calls_per_s * work.kept_byte_s
    held = free_bytes / np.maximum(fleet.sequence_bytes(context), 1)
    slots = np.minimum(fleet.max_sequences, held)
    running = decoding + calls_per_s * work.chunks * mixed_s
    places = np.maximum(slots, TINY)
    # A fuller batch is slower, which keeps calls longer: swings grow by this feedback.
    prefill_feedback = np.minimum(token_load + calls_per_s * opening_s * (1 - mixed_share), stall_s / step_s)
    feedback = np.minimum(
        prefill_feedback + decoding * one_more_s / decode_s * (1 - stall_s / step_s), MAX_UTILISATION
    )
    context_spread = np.where(
        held < fleet.max_sequences, work.decode_squares / work.decode_contexts / context, 1
    )
    # The router keeps the replicas level only while it is not steering round prefill.
    unevenness = 1 / replicas + (1 - 1 / replicas) * meeting
    servers = np.maximum(places * (1 - feedback) / context_spread / unevenness, 1)
    memory_chance = erlang_c(servers, running / places)
    saturation = calls_per_s * work.saturated_s
    room = np.maximum(np.minimum(1 - saturation, 1 - running / places), TINY)
    memory_wait_s = running / calls_per_s / places * context_spread * (lanes - 1 + unevenness / room)

    # And so is the link that restores contexts.
    link_load = np.clip(calls_per_s * work.link_busy_s, TINY, 0.999)
    link_wait_s = calls_per_s * work.link_square_s2 / 2 / (1 - link_load)

    # The waits for prefill and for the link are taken as one, with the mean and variance of their sum.
    wait_s += link_wait_s
    wait_variance += link_wait_s**2 * (2 / link_load - 1)
    wait_chance = meeting + (1 - meeting) * link_load
    # No shift of an exponential varies more than the exponential itself. Then fewer calls wait, for longer.
    wait_chance = np.maximum(
        np.minimum(wait_chance, 2 * wait_s**2 / (wait_variance + wait_s**2 + TINY**2)), TINY
    )
    square_s2, wait_s = (wait_variance + wait_s**2) / wait_chance, wait_s / wait_chance
    spread_s = np.minimum(np.sqrt(np.maximum(square_s2 - wait_s**2, 0)), wait_s) + TINY

    # Routing evens out the number of prompts that a replica gets, but not their sizes.
    unavoided = np.minimum(meeting / prefilling, 1)
    clustering = 1 / (1 - prefill_feedback * unavoided)
    stall_variance = arrivals_per_step * prompt_s**2 * (size_spread - 1 + unevenness)
    stall_variance += (
        opening_s * (1 - mixed_share) * (opening_s * mixed_share + 2 * arrivals_per_step * prompt_s)
    )
    follower_s = prefill_feedback / calls_per_s * clustering
    return Pressure(
        calls_per_s=calls_per_s,
        stable=(np.maximum(saturation, budget_used) <= MAX_UTILISATION)
        & (running <= MAX_UTILISATION * slots)
        & (slots >= 1)
        & (link_load <= LINK_UTILISATION),
        step_s=step_s,
        decode_step_s=decode_s,
        full_step_s=full_s,
        full_variance_s2=(work.late_chunk_token_s / work.new_tokens) ** 2 / 3 * size_spread,
        solo_step_s=work.solo_decode_s / work.decode_steps,
        stalls_per_step=arrivals_per_step / clustering,
        stall_variance_s2=stall_variance * clustering**2,
        swing_steps=clustering - 1,
        overflow_s=queued * overflow_s,
        overflow_variance_s2=queued * (queue_square - queued) * overflow_s**2,
        followers_per_s=calls_per_s * unavoided,
        follower_s=follower_s,
        follower_square_s2=follower_s**2 * size_spread * clustering,
        batch_variance_s2=(one_more_s * step_s / decode_s) ** 2 * decoding / (1 - feedback) * unevenness,
        chunk_delay_s=np.maximum(full_s - work.lone_chunk_token_s / work.new_tokens, 0),
        peer_step_s=long_step_s * meeting * several,
        entry_delay_s=np.minimum(decoding, 1) * decode_s / 2 * (1 - meeting),
        wait_chance=wait_chance,
        least_wait_s=wait_s - spread_s,
        mean_wait_s=spread_s,
        memory_chance=memory_chance,
        memory_wait_s=memory_wait_s,
        running=running,
        slots=slots,
    )
