"""Puts equipment into racks, within their power and height."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import ceil


@dataclass(frozen=True)
class Mounted:
    product: str
    max_w: float
    rack_units: int


@dataclass
class Rack:
    contents: list[Mounted] = field(default_factory=list)

    @property
    def max_w(self) -> float:
        return sum(each.max_w for each in self.contents)

    @property
    def rack_units(self) -> int:
        return sum(each.rack_units for each in self.contents)


def lay_out(things: Sequence[Mounted], rack_w: float, rack_units: int) -> list[Rack]:
    """Largest first, into as few racks as either filling them in turn or filling them evenly manages."""
    things = sorted(things, key=lambda each: -max(each.max_w / rack_w, each.rack_units / rack_units))
    least = max(
        sum(each.max_w for each in things) / rack_w, sum(each.rack_units for each in things) / rack_units
    )

    def fill(racks: list[Rack], evenly: bool) -> list[Rack]:
        room = [[rack_w + 1e-6, rack_units] for _ in racks]
        for thing in things:
            fitting = [at for at, (w, u) in enumerate(room) if thing.max_w <= w and thing.rack_units <= u]
            if not fitting:
                fitting = [len(racks)]
                racks.append(Rack())
                room.append([rack_w + 1e-6, rack_units])
            at = max(fitting, key=lambda at: room[at][0]) if evenly else fitting[0]
            racks[at].contents.append(thing)
            room[at] = [room[at][0] - thing.max_w, room[at][1] - thing.rack_units]
        return [rack for rack in racks if rack.contents]

    in_turn = fill([], evenly=False)
    for wanted in range(ceil(least - 1e-9), len(in_turn))[-3:]:
        if len(even := fill([Rack() for _ in range(wanted)], evenly=True)) < len(in_turn):
            return even
    return in_turn
