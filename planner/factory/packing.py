"""Puts replicas on nodes, so that no node holds more of a pool than the pool can lose."""

from collections.abc import Sequence
from dataclasses import dataclass

_MOST_STEPS = 20_000


@dataclass(frozen=True)
class Batch:
    """The replicas of one pool."""

    pool: str
    gpus: int
    count: int
    most_per_node: int | None = None


def pack(batches: Sequence[Batch], nodes: int, gpus_per_node: int) -> list[list[str]] | None:
    """The pools on each node, or None if no packing is found."""
    whole = [
        [b.pool] for b in batches if b.gpus >= gpus_per_node for _ in range(b.count * b.gpus // gpus_per_node)
    ]
    small = [batch for batch in batches if batch.gpus < gpus_per_node]
    free = [gpus_per_node] * (nodes - len(whole))
    held: list[list[str]] = [[] for _ in free]
    spread = sorted((b for b in small if b.most_per_node is not None), key=lambda batch: -batch.gpus)
    loose = sorted((b for b in small if b.most_per_node is None), key=lambda batch: -batch.gpus)
    if len(whole) > nodes or not _place([b for b in spread for _ in range(b.count)], loose, free, held):
        return None
    return whole + held


def _place(queue: list[Batch], loose: list[Batch], free: list[int], held: list[list[str]]) -> bool:
    """Search over the replicas that must be spread, fullest node first. The rest then go largest first."""
    sizes = sorted({batch.gpus for batch in loose})
    needed = {size: sum(b.count * (b.gpus // size) for b in loose) for size in sizes}

    def choices(batch: Batch) -> list[int]:
        distinct: dict[tuple[str, ...], int] = {}
        for node in sorted(range(len(free)), key=free.__getitem__):
            if free[node] >= batch.gpus and held[node].count(batch.pool) < (batch.most_per_node or 0):
                distinct.setdefault(tuple(held[node]), node)
        return list(distinct.values())[::-1]

    def rest_fits() -> bool:
        # Sizes are powers of two, so counting the blocks of each size is enough.
        return all(sum(room // size for room in free) >= needed[size] for size in sizes)

    placed: list[int] = []
    untried = [choices(queue[0])] if queue else []
    for _ in range(_MOST_STEPS):
        if not untried or (len(placed) == len(queue) and rest_fits()):
            break
        if len(placed) < len(untried) and untried[-1] and rest_fits():
            node, batch = untried[-1].pop(), queue[len(placed)]
            free[node] -= batch.gpus
            held[node].append(batch.pool)
            placed.append(node)
            if len(placed) < len(queue):
                untried.append(choices(queue[len(placed)]))
            continue
        del untried[len(placed) :]
        if placed:
            node = placed.pop()
            free[node] += queue[len(placed)].gpus
            held[node].pop()
    if len(placed) < len(queue) or not rest_fits():
        return False
    for batch in loose:
        for _ in range(batch.count):
            node = min((n for n in range(len(free)) if free[n] >= batch.gpus), key=free.__getitem__)
            free[node] -= batch.gpus
            held[node].append(batch.pool)
    return True
