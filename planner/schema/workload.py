"""The workload card."""

from typing import Literal

from pydantic import Field

from planner.schema.base import Record

Placement = Literal["private", "cloud-gpu", "cloud-api", "frontier"]


class Demand(Record):
    """How many requests arrive in year 1. Give exactly one of the forms."""

    requests_per_day: float | None = None
    """On each day on which the workload runs."""
    users: float | None = None
    """With `requests_per_user_per_day`."""
    requests_per_user_per_day: float | None = None
    concurrent_users: float | None = None
    """In the busiest hour. With `think_time`."""
    think_time: float | None = None
    """From an answer to the same user's next request."""
    requests_per_second: float | None = None
    """The mean of the busiest hour."""


class Tokens(Record):
    """The length of one call's input or output. A plain number is the mean."""

    mean: float
    p95: float | None = None
    """Default: twice the mean, or `max` if that is less. Equal to the mean, it fixes the length."""
    max: float | None = None
    """Default: twice `p95`; for a fixed length, that length."""


class Latency(Record):
    """Limits at a percentile, queueing included; or a deadline for batch work."""

    first_token: float | None = None
    """Of each call."""
    per_token: float | None = None
    """Of each call: its mean time between output tokens."""
    response: float | None = None
    """Of the whole request, with all its calls."""
    percentile: float = 95
    deadline: float | None = None
    """Batch work: how long a request may take from arrival."""


class Reuse(Record):
    """Input that was seen before, as a prefix."""

    share: float
    """Of all input tokens."""
    interval: float = 300
    """The mean time since the prefix was last seen."""
    cold: float | None = None
    """The share of calls with no such prefix. Default: half of 1 - `share`."""


class Measured(Record):
    """The user's own test of what one replica sustains within the limits."""

    gpu: str
    gpus: int = 1
    """GPUs in the replica."""
    requests_per_second: float
    model: str | None = None
    """The model tested. Default: the workload's one open model."""


class Workload(Record):
    """One use of AI: its demand, its limits and the models that may serve it."""

    task: str = ""
    """What it does, in words."""
    demand: Demand
    hours: Literal["always", "daytime", "office"] | tuple[float, ...] = "daytime"
    """When requests arrive: a named shape, or 24 weights from midnight."""
    peak_factor: float = 1.5
    """The busiest minute over the busiest hour's mean rate."""
    growth: float = 0
    """A year."""
    calls_per_request: float = 1
    retries: float = 0
    """Further calls, as a share of calls."""
    input_tokens: Tokens
    output_tokens: Tokens
    latency: Latency = Latency()
    """Absent: the work only has to get done."""
    privacy: str
    """A class of the policy: `public`, `internal`, `confidential` or `restricted`."""
    models: tuple[str, ...] | None = None
    """Hugging Face ids, paths to a `config.json`, or API names. This or `capability` is required."""
    capability: dict[str, float] = Field(default_factory=dict)
    """The least score on each named scale."""
    reuse: Reuse | None = None
    survive: Literal["none", "replica", "node"] = "none"
    """The failure through which the limits must hold."""
    split: bool = True
    """Whether one year's traffic may be divided between deployments."""
    moves: int = 2
    """How many times, after its first year, it may start on another deployment."""
    measured: tuple[Measured, ...] = ()
    """Replaces prediction and queueing headroom on these GPUs."""
