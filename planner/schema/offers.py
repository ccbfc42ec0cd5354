"""What can be rented or called."""

from collections.abc import Collection, Iterator
from typing import Annotated, Literal

from pydantic import Field
from pydantic_core import PydanticCustomError

from planner.schema.base import Sourced
from planner.schema.faults import fault
from planner.schema.units import (
    GIGABYTES,
    NAMED_SECONDS,
    RATE,
    TOKENS,
    Amount,
    PositiveAmount,
    PositiveWhole,
    Price,
    Score,
)
from planner.schema.words import ByName, Chosen, GpuName, ModelName, Name, Scale, Text, named

Provider = Annotated[Name, named("providers")]
_RATES = ("on_demand_per_hour", "one_year_per_hour", "three_year_per_hour")
_LONG_PRICES = ("long_context_tokens", "long_input_per_mtok", "long_output_per_mtok")


class CloudGpu(Sourced):
    """A rented GPU instance. Prices are per instance-hour; a term is paid for every one of its hours."""

    provider: Provider = "custom"
    instance: Text = ""
    region: Text | None = None
    gpu: GpuName
    gpu_count: PositiveWhole
    memory_gb: Annotated[float, GIGABYTES] = 0
    """Server memory. Where it is unknown, none is used as cache."""
    scaleout_gbps: Amount = 0
    """Fabric bandwidth per GPU between instances. With none, no replica can span instances."""
    frontend_gbps: PositiveAmount = 100
    """Cached context is restored over this link."""
    on_demand_per_hour: Price | None = None
    one_year_per_hour: Price | None = None
    three_year_per_hour: Price | None = None
    egress_per_gb: Price | None = None
    caution: Text = ""
    """Shown as a warning in any plan that uses the offer."""

    @classmethod
    def key_faults(cls, keys: Collection[str]) -> Iterator[PydanticCustomError]:
        if not any(key in keys for key in _RATES):
            yield fault("has no price.", f"Give at least one of {', '.join(_RATES)}.")


class Api(Sourced):
    """A model behind an API. Prices are per million tokens."""

    provider: Provider = "custom"
    model: ModelName
    """The Hugging Face id of an open model, else the API name."""
    api_name: Text = ""
    """What the provider calls it."""
    region: Text | None = None
    """Where it runs, for workloads that limit their `data.regions`."""
    placement: Chosen[Literal["cloud-api", "frontier"]] = "frontier"
    input_per_mtok: Price
    output_per_mtok: Price
    cache_read_per_mtok: Price | None = None
    cache_write_per_mtok: Price | None = None
    cache_retention_s: Annotated[float, NAMED_SECONDS.above(0)] | None = None
    """How long the provider keeps a prefix. Default: until it is used again."""
    long_context_tokens: Annotated[int, TOKENS] | None = None
    """Above this many input tokens the long prices apply to the whole call."""
    long_input_per_mtok: Price | None = None
    long_output_per_mtok: Price | None = None
    batch_discount: Annotated[float, RATE.within(0, 0.99)] = 0
    context_tokens: Annotated[int, TOKENS] = 131_072
    output_tokens_per_s: PositiveAmount | None = None
    first_token_s: Annotated[float, NAMED_SECONDS] | None = None
    scores: ByName[dict[Scale, Score]] = Field(default_factory=dict)
    """By scale. An open model's card supplies the scales that are missing here."""
    data_handling: Text = ""
    caution: Text = ""
    """Shown as a warning in any plan that uses the offer."""

    @classmethod
    def key_faults(cls, keys: Collection[str]) -> Iterator[PydanticCustomError]:
        missing = [key for key in _LONG_PRICES if key not in keys]
        if 0 < len(missing) < len(_LONG_PRICES):
            yield fault("has only a part of its long-context prices.", f"Add {' and '.join(missing)}.")
