"""GPUs, servers and the parts of the supporting system."""

from typing import Literal

from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from planner.schema.base import Sourced


class Gpu(Sourced):
    """One GPU's specification. TFLOPS are dense."""

    name: str = ""
    vendor: str
    status: Literal["shipping", "legacy", "announced", "small system"] = "shipping"
    """Announced GPUs and small systems are chosen only when `allow.gpus` names them."""
    memory_gb: PositiveFloat
    """As marketed."""
    memory_mib: PositiveFloat | None = None
    """As the driver reports it. Preferred when given."""
    memory_gb_per_s: PositiveFloat
    bf16_tflops: PositiveFloat
    fp8_tflops: PositiveFloat | None = None
    fp4_tflops: PositiveFloat | None = None
    tdp_w: PositiveFloat | None = None
    link: Literal["nvlink", "mesh", "pcie"] = "pcie"
    """Between the GPUs of one domain. On a mesh, `link_gb_per_s` is the sum over all peers."""
    link_gb_per_s: PositiveFloat = 32
    """One direction."""
    link_domain_gpus: PositiveInt = 1
    """GPUs that the link joins. Wider layouts cross PCIe or the fabric."""
    pcie_gen: PositiveInt = 5


class Server(Sourced):
    """One priced class of GPU server."""

    name: str = ""
    examples: tuple[str, ...] = ()
    """Products of this class."""
    gpu: str
    gpu_count: PositiveInt
    price: NonNegativeFloat
    """Complete, with its GPUs, NICs and `memory_gb`."""
    price_low: NonNegativeFloat | None = None
    price_high: NonNegativeFloat | None = None
    max_w: PositiveFloat
    typical_w: NonNegativeFloat | None = None
    """While serving. Default: 0.76 of `max_w`."""
    idle_w: NonNegativeFloat | None = None
    """Default: 0.18 of `max_w`."""
    cooling: Literal["air", "liquid"] = "air"
    rack_units: NonNegativeInt = 4
    weight_kg: PositiveFloat | None = None
    whole_rack: bool = False
    """Comes in a rack of its own, with its power distribution."""
    memory_gb: NonNegativeFloat = 0
    """Server memory as sold."""
    max_memory_gb: NonNegativeFloat = 0
    scaleout_nics: NonNegativeInt = 0
    """NICs for replicas that span servers. With none, no replica can."""
    scaleout_gbps: NonNegativeFloat = 400
    """Of each scale-out NIC."""
    frontend_gbps: PositiveFloat = 400
    """All front-end links together. Cached context is restored over them."""


class Part(Sourced):
    """A priced item or rate of the supporting system."""

    name: str = ""
    unit: str = "each"
    """What the price buys: `each`, `GB`, `TB`, `GPU-year`, `kW-month`, `kWh`, `FTE-year`."""
    price: NonNegativeFloat
    price_low: NonNegativeFloat | None = None
    price_high: NonNegativeFloat | None = None
    ports: NonNegativeInt = 0
    rack_units: NonNegativeInt = 0
    typical_w: NonNegativeFloat = 0
    max_w: NonNegativeFloat = 0
    capacity_kw: NonNegativeFloat = 0
    """Of a power strip or cooling unit."""


class SharedCache(Sourced):
    """One unit of shared KV-cache storage, reached over the fabric."""

    name: str = ""
    price: NonNegativeFloat
    price_low: NonNegativeFloat | None = None
    price_high: NonNegativeFloat | None = None
    capacity_tb: PositiveFloat
    """Usable."""
    read_gb_per_s: PositiveFloat
    ports: PositiveInt = 2
    rack_units: NonNegativeInt = 1
    max_w: NonNegativeFloat = 0


class Rule(Sourced):
    """A sizing or cost rule that is one number."""

    name: str = ""
    value: NonNegativeFloat
