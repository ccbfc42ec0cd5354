"""What can be rented or called."""

from typing import Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from planner.schema.base import Sourced


class CloudGpu(Sourced):
    """A rented GPU instance. Prices are per instance-hour; a term is paid for every one of its hours."""

    provider: str = "custom"
    instance: str = ""
    region: str | None = None
    gpu: str
    gpu_count: PositiveInt
    memory_gb: NonNegativeFloat = 0
    """Server memory. Where it is unknown, none is used as cache."""
    scaleout_gbps: NonNegativeFloat = 0
    """Fabric bandwidth per GPU between instances. With none, no replica can span instances."""
    frontend_gbps: PositiveFloat = 100
    """Cached context is restored over this link."""
    on_demand_per_hour: NonNegativeFloat | None = None
    one_year_per_hour: NonNegativeFloat | None = None
    three_year_per_hour: NonNegativeFloat | None = None
    egress_per_gb: NonNegativeFloat | None = None
    caution: str = ""
    """Shown as a warning in any plan that uses the offer."""


class Api(Sourced):
    """A model behind an API. Prices are per million tokens."""

    provider: str = "custom"
    model: str
    """The Hugging Face id of an open model, else the API name."""
    api_name: str = ""
    """What the provider calls it."""
    placement: Literal["cloud-api", "frontier"] = "frontier"
    input_per_mtok: NonNegativeFloat
    output_per_mtok: NonNegativeFloat
    cache_read_per_mtok: NonNegativeFloat | None = None
    cache_write_per_mtok: NonNegativeFloat | None = None
    cache_retention_s: PositiveFloat | None = None
    """How long the provider keeps a prefix. Default: until it is used again."""
    long_context_tokens: PositiveInt | None = None
    """Above this many input tokens the long prices apply to the whole call."""
    long_input_per_mtok: NonNegativeFloat | None = None
    long_output_per_mtok: NonNegativeFloat | None = None
    batch_discount: float = Field(default=0, ge=0, lt=1)
    context_tokens: PositiveInt = 131_072
    output_tokens_per_s: PositiveFloat | None = None
    first_token_s: NonNegativeFloat | None = None
    scores: dict[str, float] = Field(default_factory=dict)
    """By scale. An open model's card supplies the scales that are missing here."""
    data_handling: str = ""
    caution: str = ""
    """Shown as a warning in any plan that uses the offer."""
