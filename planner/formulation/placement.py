"""Where each workload's calls go."""

from planner.formulation.program import Program, Rows, grouped, total

# A deployment that carries less of a year's requests than this is not worth running.
LEAST_SHARE = 0.01


def add_variables(program: Program) -> None:
    """`share` of a band's calls; whether a way is `on` in that band; whether it is `used` in the year."""
    for workload, ways in program.ways_of_workload.items():
        windows = program.windows(workload)
        for way in ways:
            by_band = way.pool is not None and not program.venues[way.venue].owned and len(windows) > 1
            for year in program.years:
                used = None if way.stand_in else program.variable("used", "binary")
                program.used[way, year] = used
                for window in windows:
                    share = program.variable("share", upper=1)
                    on = program.variable("on", "binary") if by_band else used
                    for band in window:
                        program.share[way, year, band], program.on[way, year, band] = share, on


def every_call_is_served(program: Program) -> Rows:
    """sum over ways of share = 1"""
    for workload in range(len(program.traffic)):
        ways = program.ways_of_workload.get(workload, [])
        for year in program.years:
            for band, *_ in program.windows(workload):
                yield total(program.share[way, year, band] for way in ways) == 1


def only_ways_in_use_carry_calls(program: Program) -> Rows:
    """share <= on <= used, and a way in use carries at least `LEAST_SHARE` of the year"""
    for way in program.ways:
        if way.stand_in:
            continue
        requests, windows = program.traffic[way.workload].requests, program.windows(way.workload)
        for year in program.years:
            used, carried = program.used[way, year], []
            for window in windows:
                share, on = program.share[way, year, window[0]], program.on[way, year, window[0]]
                yield share <= on
                if on is not used:
                    yield on <= used
                carried.append(float(requests[year, window].sum() / requests[year].sum()) * share)
            yield total(carried) >= LEAST_SHARE * used


def one_model_at_a_time(program: Program) -> Rows:
    """used <= chosen[model], sum over a model's ways of share <= chosen[model], sum of chosen <= 1"""
    for workload, ways in program.ways_of_workload.items():
        by_model = grouped(ways, lambda way: way.model)
        if len(by_model) < 2 or not program.traffic[workload].card.split:
            continue
        for year in program.years:
            chosen = {model: program.variable("chosen", "binary") for model in by_model}
            yield total(chosen.values()) <= 1
            for model, model_ways in by_model.items():
                for way in model_ways:
                    yield program.used[way, year] <= chosen[model]
                if len(model_ways) > 1:
                    for band, *_ in program.windows(workload):
                        yield total(program.share[way, year, band] for way in model_ways) <= chosen[model]


def unsplit_workloads_use_one_way(program: Program) -> Rows:
    """With `split: false`, share = used. In any one pool a workload has one cache setting."""
    for workload, ways in program.ways_of_workload.items():
        band = program.busy_bands[workload][0]
        for year in program.years:
            if program.traffic[workload].card.split:
                for settings in grouped(ways, lambda way: way.pool).values():
                    if len(settings) > 1:
                        yield total(program.used[way, year] for way in settings) <= 1
            else:
                for way in ways:
                    if not way.stand_in:
                        yield program.share[way, year, band] >= program.used[way, year]


def moves_are_few(program: Program) -> Rows:
    """sum over ways and later years of max(0, used - used the year before) <= moves"""
    for workload, ways in program.ways_of_workload.items():
        real = [way for way in ways if not way.stand_in]
        starts = []
        for way in real if len(real) > 1 else ():
            for year in program.years[1:]:
                starts.append(program.variable("start", upper=1))
                yield starts[-1] >= program.used[way, year] - program.used[way, year - 1]
        yield total(starts) <= program.traffic[workload].card.moves
