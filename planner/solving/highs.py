"""The one place that talks to HiGHS."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import inf
from typing import Any

import highspy
import numpy as np
import pyomo.core as pyo
from pyomo.common.errors import InfeasibleConstraintException
from pyomo.repn.plugins.standard_form import LinearStandardFormCompiler

_Status = highspy.HighsModelStatus
_POLL_S = 0.25


@dataclass(frozen=True)
class Request:
    gap: float
    seconds: float = inf
    nodes: int | None = None
    """A limit on effort that, unlike time, stops every run at the same point."""
    enough: float = inf
    """Stop once the bound is this high."""
    start: Iterable[tuple[Any, float]] = ()
    """Values of some variables in a known solution."""
    watch: Callable[[float, float], None] = lambda best, bound: None


@dataclass(frozen=True)
class Result:
    objective: float
    """Infinite without a solution. With one, the model's variables hold it."""
    bound: float
    """Infinite if the model is proven to have no solution."""
    interrupted: bool = False


def solve(model: pyo.ConcreteModel, request: Request) -> Result:
    try:
        form = LinearStandardFormCompiler().write(model, format="MIXED_STANDARD_FORM")
    except InfeasibleConstraintException:
        return Result(inf, inf)
    highs = highspy.Highs()
    highs.silent()
    settings = {"threads": 1, "mip_rel_gap": request.gap, "mip_abs_gap": 1e-4, "time_limit": max(request.seconds, 0)}
    # Tighter than the default, so that a full replica is not overfilled by a rounding error.
    settings["mip_feasibility_tolerance"] = 1e-7
    if request.nodes is not None:
        settings["mip_max_nodes"] = request.nodes
    for name, setting in settings.items():
        highs.setOptionValue(name, setting)
    highs.passModel(_matrix_form(form))
    position = {id(variable): column for column, variable in enumerate(form.columns)}
    known = {position[id(variable)]: value for variable, value in request.start if id(variable) in position}
    if known:
        highs.setSolution(len(known), np.array(list(known), dtype=np.int32), np.array(list(known.values()), float))

    interrupted = _run(highs, request)
    status, info = highs.getModelStatus(), highs.getInfo()
    if status in (_Status.kInfeasible, _Status.kUnboundedOrInfeasible):
        return Result(inf, inf)
    if info.primal_solution_status != highspy.SolutionStatus.kSolutionStatusFeasible:
        return Result(inf, min(info.mip_dual_bound, 1e300) if info.mip_node_count > 0 else -inf, interrupted)
    for variable, value in zip(form.columns, highs.getSolution().col_value, strict=True):
        variable.set_value(value, skip_validation=True)
    return Result(info.objective_function_value, info.mip_dual_bound, interrupted)


def _matrix_form(form: Any) -> highspy.HighsLp:
    lp = highspy.HighsLp()
    lp.num_row_, lp.num_col_ = form.A.shape
    lp.col_cost_, lp.offset_ = form.c.toarray()[0], float(form.c_offset[0])
    lp.col_lower_ = np.zeros(lp.num_col_)
    lp.col_upper_ = [inf if (upper := variable.ub) is None else upper for variable in form.columns]
    kinds = (highspy.HighsVarType.kContinuous, highspy.HighsVarType.kInteger)
    lp.integrality_ = [kinds[variable.is_integer()] for variable in form.columns]
    sense = np.array([row[1] for row in form.rows])
    lp.row_lower_, lp.row_upper_ = np.where(sense > 0, -inf, form.rhs), np.where(sense < 0, inf, form.rhs)
    lp.a_matrix_.start_, lp.a_matrix_.index_, lp.a_matrix_.value_ = form.A.indptr, form.A.indices, form.A.data
    return lp


def _run(highs: highspy.Highs, request: Request) -> bool:
    """Solve on another thread, so that Ctrl-C can stop the solver and keep its best solution."""
    interrupted, latest = False, (inf, -inf)

    def between_nodes(event: Any) -> None:
        nonlocal latest
        latest = (event.data_out.mip_primal_bound, event.data_out.mip_dual_bound)
        if interrupted or latest[1] >= request.enough:
            event.interrupt()

    highs.cbMipInterrupt.subscribe(between_nodes)
    thread = highs.startSolve()
    while True:
        try:
            thread.join(_POLL_S)
            if not highs.is_solver_running():
                return interrupted
            request.watch(*latest)
        except KeyboardInterrupt:
            interrupted = True
