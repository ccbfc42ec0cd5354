"""The workload card."""

from collections.abc import Collection, Iterator
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import (
    BeforeValidator,
    Field,
    GetJsonSchemaHandler,
    TypeAdapter,
    ValidationInfo,
    WithJsonSchema,
    WrapValidator,
    field_validator,
    model_validator,
)
from pydantic_core import CoreSchema, PydanticCustomError

from planner.schema.base import Record
from planner.schema.card import Agent, Data, Escalation, Fallback, Media, Pipeline, Review, Success
from planner.schema.catalog_loader import shipped_catalog
from planner.schema.faults import fault, folded, shown
from planner.schema.finance import MAX_YEARS
from planner.schema.units import (
    COUNT,
    FACTOR,
    NAMED_SECONDS,
    NUMBER,
    NUMBER_OR_PERCENT,
    PERCENTILE,
    RATE,
    SHARE,
    TIME,
    TOKENS,
    YEARS,
    PositiveWhole,
    Score,
    Seconds,
    Share,
    TokenCount,
)
from planner.schema.words import (
    ByName,
    Chosen,
    GpuName,
    ModelName,
    Name,
    OrBare,
    Scale,
    Several,
    Switch,
    Text,
    choice_schema,
    choose,
    named,
)

Placement = Literal["private", "cloud-gpu", "cloud-api", "frontier"]
NamedHours = Literal["always", "daytime", "office"]

_DEMAND_FORMS = (
    ("requests_per_day",),
    ("users", "requests_per_user_per_day"),
    ("concurrent_users", "think_time"),
    ("requests_per_second",),
    ("trace",),
)
_WRITE_A_FORM = "Write one of " + ", ".join("{" + ", ".join(form) + "}" for form in _DEMAND_FORMS) + "."
_WRITE_USERS = (
    "For people with access, write {users, requests_per_user_per_day}; "
    "for people active at once, {concurrent_users, think_time}."
)
_HOURS_A_DAY = 24
_ROUNDING = 1e-9


class Demand(Record):
    """How many requests arrive in year 1. Give exactly one of the forms."""

    requests_per_day: Annotated[float, COUNT.above(0, 1e11)] | None = None
    """On each day on which the workload runs."""
    users: Annotated[float, COUNT.above(0, 1e10)] | None = None
    """People with access. With `requests_per_user_per_day`."""
    requests_per_user_per_day: Annotated[float, COUNT.above(0, 1e6)] | None = None
    """With `users`."""
    concurrent_users: Annotated[float, COUNT.above(0, 1e8)] | None = None
    """People active at once in the busiest hour. With `think_time`."""
    think_time: Annotated[float, TIME.within(0)] | None = None
    """From an answer to the same user's next request."""
    requests_per_second: Annotated[float, NUMBER.above(0, 1e6)] | None = None
    """The mean of the busiest hour."""
    trace: Name | None = None
    """A request log, relative to the case. It also gives the card's lengths, hours, peak and reuse."""
    scale: Annotated[float, FACTOR.above(0, 1e9)] = 1
    """With `trace`: how many times the log's traffic to plan for."""

    @classmethod
    def key_faults(cls, keys: Collection[str]) -> Iterator[PydanticCustomError]:
        forms = [form for form in _DEMAND_FORMS if any(key in keys for key in form)]
        if len(forms) != 1:
            given = " and ".join(key for form in forms for key in form if key in keys)
            yield fault(f"mixes forms of demand: {given}." if forms else "gives no demand.", _WRITE_A_FORM)
        elif "scale" in keys and "trace" not in keys:
            yield fault("goes only with trace.", "Change the demand itself.", at="scale")
        elif missing := [key for key in forms[0] if key not in keys]:
            yield fault(f"needs {missing[0]}: a count of users alone does not fix the load.", _WRITE_USERS)


def _refuse_bare_demand(value: object) -> object:
    if isinstance(value, str | int | float) and value != "":
        fix = _WRITE_USERS if "user" in str(value).casefold() else _WRITE_A_FORM
        raise fault(f'"{shown(value)}" alone does not fix the load.', fix)
    return value


class Tokens(Record):
    """The length of one call's input or output. A plain number is the mean."""

    mean: TokenCount
    """The mean length."""
    p95: TokenCount | None = None
    """Default: twice the mean, or `max` if that is less. Equal to the mean, it fixes the length."""
    max: TokenCount | None = None
    """Default: twice `p95`; for a fixed length, that length."""

    @field_validator("p95", "max")
    @classmethod
    def _in_order(cls, tokens: float, info: ValidationInfo) -> float:
        for key in ("p95", "mean"):
            if (lower := info.data.get(key)) is not None and tokens < lower:
                raise fault(f"{tokens:,.10g} is below the {key}, {lower:,.10g}.", "Keep mean <= p95 <= max.")
        # One call in 20 is at least as long as p95, so those calls alone make a mean of p95 / 20.
        if info.field_name == "p95" and tokens > 20 * info.data.get("mean", tokens):
            raise fault(f"{tokens:,.10g} is over 20 times the mean, which cannot be.", "Check both figures.")
        return tokens


class _OrMean(OrBare):
    """Lets a plain number stand for `{mean: number}`."""

    @staticmethod
    def expand(value: object) -> object:
        return {"mean": value} if isinstance(value, str | int | float) and value != "" else value

    def __get_pydantic_json_schema__(self, schema: CoreSchema, handler: GetJsonSchemaHandler) -> Any:
        return {"anyOf": [TypeAdapter(TokenCount).json_schema(), handler(schema)]}


class Latency(Record):
    """Limits at a percentile, queueing included; or a deadline for batch work."""

    first_token: Seconds | None = None
    """Of each call."""
    per_token: Seconds | None = None
    """Of each call: its mean time between output tokens."""
    response: Seconds | None = None
    """Of the whole request, with all its calls."""
    percentile: Annotated[float, PERCENTILE] = 95
    """The share of calls or requests that must meet the limits."""
    deadline: Seconds | None = None
    """Batch work: how long a request may take from arrival. It excludes the other limits."""

    @classmethod
    def key_faults(cls, keys: Collection[str]) -> Iterator[PydanticCustomError]:
        limits = [key for key in ("first_token", "per_token", "response") if key in keys]
        if limits and "deadline" in keys:
            fix = "Keep the deadline for batch work, or the other limits for interactive work."
            yield fault(f"cannot go with {' and '.join(limits)}.", fix, at="deadline")


class Reuse(Record):
    """Input that was seen before, as a prefix."""

    share: Share = 0
    """Of all input tokens: a conversation's own history, documents or agent state."""
    shared_prefix: Annotated[float, TOKENS.within(0)] = 0
    """Tokens at the start of every call's input, such as instructions and tools. Not part of `share`."""
    interval: Seconds = 300
    """The mean time since the prefix was last seen."""
    returns_s: (
        Annotated[tuple[Annotated[float, NAMED_SECONDS.within(0)], ...], Field(min_length=1, max_length=1000)]
        | None
    ) = None
    """Equally likely times since a prefix was last seen, in place of the exponential. A trace gives them."""
    cold: Share | None = None
    """The share of calls with no such prefix. Default: half of 1 - `share`."""

    @classmethod
    def key_faults(cls, keys: Collection[str]) -> Iterator[PydanticCustomError]:
        if "share" not in keys and "shared_prefix" not in keys:
            yield fault("does not say what is reused.", "Add share, or shared_prefix.")

    @model_validator(mode="after")
    def _warm_calls_can_hold_the_share(self) -> Self:
        if self.cold is not None and self.cold > 1 - self.share + _ROUNDING:
            raise fault(
                f"with {self.cold * 100:g}% of calls cold, {self.share * 100:g}% of input cannot be reused.",
                f"Lower cold to {(1 - self.share) * 100:g}%, or lower share.",
                at="cold",
            )
        return self


class Measured(Record):
    """The user's own test of what one replica sustains within the limits."""

    gpu: GpuName
    """An id in the GPU catalog."""
    gpus: PositiveWhole = 1
    """GPUs in the replica."""
    requests_per_second: Annotated[float, NUMBER.above(0, 1e6)]
    """What the replica sustained."""
    model: ModelName | None = None
    """The model tested. Default: the workload's one open model."""


def _hours(value: object, _: object) -> NamedHours | tuple[float, ...]:
    if isinstance(value, str) and "," in value:
        value = value.split(",")
    if not isinstance(value, list | tuple):
        try:
            return choose(value, get_args(NamedHours))  # type: ignore[return-value]
        except PydanticCustomError:
            fix = "Write always, daytime, office, or a list of 24 weights from midnight."
            raise fault(f'"{shown(value)}" is not a shape of the day.', fix) from None
    if len(value) != _HOURS_A_DAY:
        raise fault(f"has {len(value)} weights.", "Give 24, one for each hour from midnight.")
    if len({"%" in str(each) for each in value if NUMBER_OR_PERCENT.read(each)}) > 1:
        raise fault("mixes percentages with plain weights.", "Write them all in one way.")
    weights = tuple(NUMBER_OR_PERCENT.read(each) for each in value)
    if not any(weights):
        raise fault("is zero in every hour.", "Give at least one hour a weight.")
    return weights


def _no_means_none(value: object) -> object:
    return "none" if str(value).casefold() in ("no", "false") else value


Hours = Annotated[
    NamedHours | tuple[float, ...],
    WrapValidator(_hours),
    WithJsonSchema(
        {
            "anyOf": [
                choice_schema(get_args(NamedHours)),
                {"type": "array", "minItems": 24, "maxItems": 24, "x-kind": "24 weights"},
            ]
        }
    ),
]
_Survival = Literal["none", "replica", "node"]
Survive = Annotated[
    Chosen[_Survival],
    BeforeValidator(_no_means_none),
    WithJsonSchema({"anyOf": [choice_schema(get_args(_Survival)), {"enum": ["no", False]}]}),
]
Length = Annotated[Tokens, _OrMean()]


def _growth(value: object, _: object) -> float | tuple[float, ...]:
    if not isinstance(value, list | tuple):
        return RATE.read(value)
    if not 0 < len(value) <= MAX_YEARS:
        raise fault(f"has {len(value)} rates.", f"Give from 1 to {MAX_YEARS}.")
    return tuple(RATE.read(each) for each in value)


_ONE_RATE = {"type": ["number", "string"], "x-kind": "rate"}
Growth = Annotated[
    float | tuple[float, ...],
    WrapValidator(_growth),
    WithJsonSchema({"anyOf": [_ONE_RATE, {"type": "array", "items": _ONE_RATE}]}),
]


class Workload(Record):
    """One use of AI: its demand, its limits and the models that may serve it."""

    task: Text = ""
    """What it does, in words."""
    demand: Annotated[Demand, BeforeValidator(_refuse_bare_demand)]
    """How many requests arrive in year 1, such as `{requests_per_day: 10000}`."""
    hours: Hours = "daytime"
    """When requests arrive: a named shape, or 24 weights from midnight."""
    peak_factor: Annotated[float, FACTOR.within(1, 1000)] = 1.5
    """The busiest minute over the busiest hour's mean rate."""
    growth: Growth = 0
    """Of demand, a year. A list gives each year's in turn, and its last goes on."""
    start_year: Annotated[int, YEARS.within(1, MAX_YEARS)] = 1
    """The year in which it starts, with the stated demand."""
    calls_per_request: Annotated[float, FACTOR.within(1, 10_000)] = 1
    """Model calls that one request makes, one after another."""
    retries: Annotated[float, RATE.within(0)] = 0
    """Further calls, as a share of calls."""
    input_tokens: Length
    """The mean length of one call's input, or `{mean, p95, max}`."""
    output_tokens: Length
    """The mean length of one call's output, or `{mean, p95, max}`. Not for shipped embedders and rerankers."""
    latency: Latency = Latency()
    """Absent: the work only has to get done."""
    privacy: Annotated[Name, named("privacy")]
    """One of `public`, `internal`, `confidential` and `restricted`, or a class of `policy`."""
    models: Several[ModelName] | None = None
    """Hugging Face ids, API names, or paths to a `config.json`. This or `capability` is required."""
    capability: ByName[dict[Scale, Score]] = Field(default_factory=dict)
    """The least score on each named scale."""
    reuse: Reuse | None = None
    """Absent: no input was seen before."""
    survive: Survive = "none"
    """The failure through which the limits must hold."""
    availability: Annotated[float, SHARE.within(0.5, 0.9999999)] | None = None
    """The share of time for which the limits must hold as nodes fail, such as 99.9%. It gets pools of its own."""
    isolated: Switch = False
    """Whether it must share no replica and no cache appliance with other workloads."""
    idle_hours: Switch = False
    """Batch work: whether to wait, within its deadline, for the hours in which other workloads are quiet."""
    pipeline: Pipeline = Pipeline()
    """The stages round the model."""
    agent: Agent = Agent()
    """Tools, growing context and reasoning."""
    media: Media = Media()
    """Images and video."""
    review: Review | None = None
    """Human review."""
    escalation: Escalation | None = None
    """A stronger model for hard requests."""
    fallback: Fallback | None = None
    """Another model for outages."""
    success: Success = Success()
    """What counts as a good answer."""
    data: Data = Data()
    """Data gravity and residency."""
    split: Switch = True
    """Whether one year's traffic may be divided between deployments."""
    deployments: Annotated[int, NUMBER.within(1, 100)] | None = None
    """The most pools and APIs that it may use over the whole plan. Default: 2, and more with more sites."""
    measured: Annotated[tuple[Measured, ...], OrBare()] = ()
    """Replaces prediction and queueing headroom on these GPUs."""

    @classmethod
    def key_faults(cls, keys: Collection[str]) -> Iterator[PydanticCustomError]:
        if "models" not in keys and "capability" not in keys:
            yield _no_model()

    @model_validator(mode="before")
    @classmethod
    def _one_pass_needs_no_output(cls, data: Any) -> Any:
        """A vector or a score takes one pass over the input, as a first token does."""
        given = {folded(str(key)): each for key, each in data.items()} if isinstance(data, dict) else {}
        if "output_tokens" in given or not (models := given.get("models")):
            return data
        one_pass = {folded(name) for name, card in shipped_catalog().models.items() if card.role != "llm"}
        names = models if isinstance(models, list | tuple) else str(models).split(",")
        fixed = {"output_tokens": {"mean": 1, "p95": 1}}
        return data | fixed if all(folded(str(name).strip()) in one_pass for name in names) else data

    @model_validator(mode="after")
    def _some_model_may_serve(self) -> Self:
        if self.models == ():
            raise fault("is empty.", "Name a model, or remove the key and give a capability.", at="models")
        if self.models is None and not self.capability:
            raise _no_model()
        if self.idle_hours and not self.latency.deadline:
            raise fault("is for batch work.", "Give latency: {deadline: 12 h}.", at="idle_hours")
        return self


def _no_model() -> PydanticCustomError:
    return fault(
        "does not say which models may serve it.",
        "Add models: [openai/gpt-oss-120b], or capability: {arena_text: 1350}, or both.",
    )
