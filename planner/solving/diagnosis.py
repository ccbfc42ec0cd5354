"""Says why a case has no plan, in the user's own keys."""

from collections.abc import Iterator
from math import ceil

from planner.candidates.options import Options
from planner.candidates.rejections import Rejection
from planner.solving.clock import Clock
from planner.solving.scope import Scope
from planner.solving.search import Effort, Search


def unservable_workloads(options: Options) -> Iterator[str]:
    """One message for each workload that nothing at all can serve."""
    served = set(options.routes.workload.tolist()) | {api.workload for api in options.apis}
    for workload, traffic in enumerate(options.demand.traffic):
        if workload not in served:
            reasons = "\n  ".join(_reasons(options, workload))
            yield f'No plan fits: nothing can serve workload "{traffic.name}".\n  {reasons}'


def _reasons(options: Options, workload: int) -> Iterator[str]:
    spec, traffic = options.case.spec, options.demand.traffic[workload]
    placements, privacy = spec.placements_for(traffic.card), traffic.card.privacy
    if not placements:
        yield f"Its privacy class, {privacy}, and allow.placements have no placement in common."
        return
    rejections = list(options.rejections[workload])
    if "private" in placements and not any(venue.owned for venue in options.venues):
        rejections += options.venue_rejections
    nearest: dict[str, Rejection] = {}
    for rejection in sorted(rejections, key=lambda each: each.shortfall):
        nearest.setdefault(rejection.key, rejection)
    # Limits are tested in turn, so a miss on a later one came nearer to passing.
    for key in sorted(nearest, key=lambda key: (".latency." not in key, ".capability." in key)):
        miss = nearest[key]
        fix = f" It passes at {key} = {miss.needed}." if miss.needed else ""
        yield f"{key}: the nearest is {miss.subject}; {miss.reason}.{fix}"
    if "private" in placements and any(venue.owned for venue in options.venues) and options.venue_rejections:
        keys = dict.fromkeys(rejection.key for rejection in options.venue_rejections)
        yield f"Some server classes are ruled out by {' and '.join(keys)}."
    models = f" offers {', '.join(traffic.card.models)}" if traffic.card.models else " offers a model"
    allowed = f"As {privacy} data in this case it may run on: {', '.join(placements)}."
    yield allowed if nearest else f"{allowed} Nothing there that the case allows{models}."


def site_conflict(options: Options, clock: Clock) -> str:
    """The design that exceeds the sites' limits least, when every workload could be served alone."""
    search = Search(Scope(options, soft_sites=True), 0.01, clock, "Looking for the smallest design")
    search.in_stages(Effort(nodes=100, fleets=2, whole_routes=0, prove=False))
    if search.best is None:
        return "No plan fits the sites' power and rack limits, the servers allowed and the limits on deployments."
    checked, lines = search.best.audit, []
    for name, site in options.case.spec.sites.items():
        years = [at for at in checked.ledger.sites if at.site == name]
        most_kw, racks = ceil(max(at.max_w for at in years) / 100) / 10, max(len(at.racks) for at in years)
        pools = {pool.name for pool in checked.design.pools if pool.site == name}
        names = dict.fromkeys(
            f'"{sent.workload}"' for sent in checked.design.assignments if sent.pool in pools
        )
        design = f"the smallest design found for {', '.join(names)}"
        if site.power is not None and most_kw * 1000 > site.power:
            lines.append(
                f'No plan fits: site "{name}" allows {site.power / 1000:g} kW, and {design} draws {most_kw:g} kW.'
            )
            lines.append(
                f"  Raise sites.{name}.power to {most_kw:g} kW, or let those workloads run elsewhere."
            )
        if site.racks is not None and racks > site.racks:
            lines.append(f'No plan fits: site "{name}" has {site.racks} racks, and {design} needs {racks}.')
            lines.append(f"  Raise sites.{name}.racks to {racks}, or let those workloads run elsewhere.")
    return "\n".join(lines) or "No plan fits the sites' power and rack limits."
