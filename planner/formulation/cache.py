"""Server memory and shared cache. A cache in GPU memory is already part of a route's load."""

from planner.factory.equipment import cache_equipment, memory_kit
from planner.formulation import ownership
from planner.formulation.program import Expression, Program, Rows, total
from planner.formulation.ways import Way
from planner.serving.reuse import LINK_UTILISATION


def _stored_gb(program: Program, ways: list[Way], year: int, band: int) -> Expression:
    """Contexts stay for minutes or hours, so it is the busiest hour that fills a tier."""
    return total(
        way.stored_gb_s * float(program.traffic[way.workload].hour_calls_per_s[year, band]) * share
        for way in ways
        if (share := program.share.get((way, year, band))) is not None
    )


def contexts_fit_server_memory(program: Program) -> Rows:
    """sum of stored GB * share <= free GB * nodes + GB per kit * kits, and kits <= kits per node * nodes"""
    catalog = program.case.catalog
    for index, venue in program.venues.items():
        ways = [way for way in program.ways_at_venue[index] if way.tier == "host"]
        ordered = program.case.spec.ever_ordered(venue.site or "", "memory-kit", venue.product)
        if not (ways or ordered or program.unfurnished):
            continue
        kits: dict[int, Expression] = dict.fromkeys(program.years, 0)
        if venue.site is not None and venue.memory_kits_per_node:
            kits = ownership.buy(program, venue.site, "memory-kit", venue.product, memory_kit(catalog))
            for year in program.years:
                yield kits[year] <= venue.memory_kits_per_node * program.nodes[index, year, 0]
        for year in program.years:
            added_gb = catalog.rules["memory-kit-gb"].value * kits[year]
            for band in program.bands:
                free_gb = venue.cache_gb_per_node * program.nodes[index, year, band]
                stored_gb = _stored_gb(program, ways, year, band) + program.supplied("memory", index, band)
                yield stored_gb <= free_gb + added_gb


def contexts_fit_shared_cache(program: Program) -> Rows:
    """sum of stored GB * share <= capacity * units, and sum of GB/s read * share <= bandwidth * units"""
    catalog, allowed = program.case.catalog, program.case.spec.allow.shared_caches
    products = {
        name: each for name, each in catalog.shared_caches.items() if allowed is None or name in allowed
    }
    for site in program.case.spec.sites:
        ways = [
            way
            for way in program.ways
            if way.tier == "shared" and program.venues[way.venue or 0].site == site
        ]
        ordered = any(program.case.spec.ever_ordered(site, "shared-cache", name) for name in products)
        offered = any(program.venues[venue].site == site for venue in program.unfurnished)
        if not (ways or ordered or offered):
            continue
        for name in products:
            unit = cache_equipment(catalog, name)
            for year, count in ownership.buy(program, site, "shared-cache", name, unit).items():
                program.cache_units[site, name, year] = count
                ownership.install(program, site, year, unit, count)
        for year in program.years:
            units = [(each, program.cache_units[site, name, year]) for name, each in products.items()]
            for band in program.bands:
                present = [way for way in ways if (way, year, band) in program.share]
                stored_gb = _stored_gb(program, present, year, band) + program.supplied("cache", site, band)
                yield stored_gb <= total(u.capacity_tb * 1000 * n for u, n in units)
                read_gb_per_s = program.supplied("reads", site, band) + total(
                    way.restored_gb
                    * float(program.traffic[way.workload].peak_calls_per_s[year, band])
                    * program.share[way, year, band]
                    for way in present
                )
                yield read_gb_per_s <= total(u.read_gb_per_s * LINK_UTILISATION * n for u, n in units)
                # The relaxation, too, needs a whole unit for a workload.
                for workload in {way.workload for way in present}:
                    sent = total(
                        program.share[way, year, band] for way in present if way.workload == workload
                    )
                    yield sent <= total(n for _, n in units)
