"""The share of calls that exceed a limit, over the whole mixture of lengths, hits and misses."""

from collections.abc import Callable

import numpy as np

from planner.arrays import Flags, Floats
from planner.demand.lengths import BIN_WEIGHTS, mean_of, mean_square_of
from planner.serving.calls import Caller
from planner.serving.pressure import Pressure
from planner.serving.tails import TINY, lognormal_tail, uniform_plus_wait_tail

Tail = Callable[[Caller, Pressure, Floats], Floats]


def _unqueued_first_token_s(caller: Caller, state: Pressure) -> Floats:
    delay_s = caller.chunks * state.chunk_delay_s[:, None, None] + state.entry_delay_s[:, None, None]
    return caller.idle_first_token_s + delay_s


def _either(caller: Caller, cold_and_warm: Floats) -> Floats:
    return np.asarray((1 - caller.hit_share) * cold_and_warm[:, 0] + caller.hit_share * cold_and_warm[:, 1])


def _own_context_s(caller: Caller, state: Pressure) -> Floats:
    """What a call with a longer context than the pool's adds to its own steps."""
    return np.maximum(caller.solo_step_s - state.solo_step_s, 0)


def _stall_variance_s2(state: Pressure, steps: Floats) -> Floats:
    """Of the mean step over so many steps. No step is slower than a full one, which caps it."""
    widest = np.maximum(state.full_step_s - state.step_s, 0) * (state.step_s - state.decode_step_s)
    return np.minimum(state.stall_variance_s2[:, None] / np.maximum(steps, 1), widest[:, None]) + TINY**2


def first_token_tail(caller: Caller, state: Pressure, limit_s: Floats) -> Floats:
    limit, chance, wait_s = (each[:, None, None] for each in (limit_s, state.wait_chance, state.mean_wait_s))
    by_bin = uniform_plus_wait_tail(limit, _unqueued_first_token_s(caller, state), chance, wait_s)
    return _either(caller, by_bin @ BIN_WEIGHTS)


def per_token_tail(caller: Caller, state: Pressure, limit_s: Floats) -> Floats:
    """A call is either never stalled by another's prefill, or stalled by a skewed amount."""
    limit_s = limit_s - _own_context_s(caller, state)
    steps = (caller.decode_steps[:, :-1] + caller.decode_steps[:, 1:]) / 2
    stall_s = (state.step_s - state.decode_step_s)[:, None] + TINY
    variance = _stall_variance_s2(state, steps)
    stalled = np.maximum(-np.expm1(-(stall_s**2) / variance), TINY)
    given_mean = stall_s / stalled
    given_variance = np.maximum((variance + stall_s**2) / stalled - given_mean**2, 0)
    late_if_stalled = lognormal_tail(
        limit_s[:, None],
        state.decode_step_s[:, None] + given_mean,
        given_variance + state.batch_variance_s2[:, None],
    )
    late_if_not = lognormal_tail(limit_s, state.decode_step_s, state.batch_variance_s2)
    late = (stalled * late_if_stalled + (1 - stalled) * late_if_not[:, None]) @ BIN_WEIGHTS
    return np.asarray(np.minimum(late, lognormal_tail(limit_s, state.full_step_s, state.batch_variance_s2)))


def response_tail(caller: Caller, state: Pressure, limit_s: Floats) -> Floats:
    """One call is taken bin by bin of its output; a sum of calls by its mean and variance."""
    step_s = state.step_s + _own_context_s(caller, state)
    unqueued_s = _unqueued_first_token_s(caller, state)
    wait_s = state.wait_chance * state.mean_wait_s
    wait_variance = wait_s * (2 * state.mean_wait_s - wait_s)
    first_s = mean_of(unqueued_s)
    first_variance = np.maximum(mean_square_of(unqueued_s) - first_s**2, 0) + wait_variance[:, None]
    first_s = first_s + wait_s[:, None]

    low, high = caller.decode_steps[:, :-1], caller.decode_steps[:, 1:]
    steps = (low + high) / 2
    decode_s = steps * step_s[:, None]
    own_variance = steps**2 * _stall_variance_s2(state, steps) + ((high - low) * step_s[:, None]) ** 2 / 12
    decode_variance = own_variance + steps**2 * state.batch_variance_s2[:, None]
    by_bin = lognormal_tail(
        limit_s[:, None, None],
        first_s[:, :, None] + decode_s[:, None],
        first_variance[:, :, None] + decode_variance[:, None],
    )
    late = _either(caller, by_bin @ BIN_WEIGHTS)
    if np.all(caller.calls == 1) and not caller.retry_share.any():
        return late

    mean_first_s, mean_decode_s = _either(caller, first_s), decode_s @ BIN_WEIGHTS
    call_variance = _either(caller, first_variance + first_s**2) - mean_first_s**2
    call_variance += (own_variance + decode_s**2) @ BIN_WEIGHTS - mean_decode_s**2
    # The size of the batch changes slowly, so it is common to a request's calls.
    common_variance = (steps @ BIN_WEIGHTS) ** 2 * state.batch_variance_s2

    def late_with(calls: Floats) -> Floats:
        variance = calls * np.maximum(call_variance, 0) + calls**2 * common_variance
        return lognormal_tail(limit_s, calls * (mean_first_s + mean_decode_s), variance)

    late = np.where(caller.calls == 1, late, late_with(caller.calls))
    return np.asarray((1 - caller.retry_share) * late + caller.retry_share * late_with(caller.calls + 1))


def within_limits(caller: Caller, state: Pressure, slowdown: float) -> Flags:
    """Whether the pool is stable, and would meet every limit if all times were this many times longer."""
    met = state.stable.copy()
    for tail, limit_s in (
        (first_token_tail, caller.first_token_limit_s),
        (per_token_tail, caller.per_token_limit_s),
        (response_tail, caller.response_limit_s),
    ):
        limited = np.isfinite(limit_s)
        if limited.any():
            met &= ~limited | (
                tail(caller, state, np.where(limited, limit_s, 1) / slowdown) <= caller.miss_share
            )
    return met


def percentile_s(tail: Tail, caller: Caller, state: Pressure) -> Floats:
    """The time that all but the permitted share of calls stay within."""
    low, high = np.full_like(state.step_s, 1e-5), np.full_like(state.step_s, 1e6)
    for _ in range(22):
        middle = np.sqrt(low * high)
        over = tail(caller, state, middle) > caller.miss_share
        low, high = np.where(over, middle, low), np.where(over, high, middle)
    return high
