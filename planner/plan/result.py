"""The plan that programs get."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from planner.plan.document import PlanDocument, Proposal
from planner.plan.finance_rows import Baselines, Cost, FinanceTerms, UnitCosts
from planner.schema.base import Record

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class Plan:
    """Attributes have the names of the keys of `plan.json`. Each table is a fresh DataFrame."""

    _document: PlanDocument

    def __repr__(self) -> str:
        return f"<Plan {self.status}, objective {self.cost.objective:,.2f}: {self.decision}>"

    @property
    def status(self) -> str:
        return self._document.status

    @property
    def decision(self) -> str:
        return self._document.decision

    @property
    def cost(self) -> Cost:
        return self._document.cost.model_copy(deep=True)

    @property
    def baselines(self) -> Baselines:
        return self._document.baselines

    @property
    def currency(self) -> str:
        return self._document.currency

    @property
    def grade(self) -> str:
        return self._document.grade

    @property
    def finance(self) -> FinanceTerms:
        return self._document.finance.model_copy(deep=True)

    @property
    def unit_costs(self) -> UnitCosts:
        return self._document.unit_costs

    @property
    def utilisation(self) -> float | None:
        return self._document.utilisation

    @property
    def proposal(self) -> Proposal | None:
        return self._document.proposal

    @property
    def assumptions(self) -> tuple[str, ...]:
        return self._document.assumptions

    @property
    def warnings(self) -> tuple[str, ...]:
        return self._document.warnings

    @property
    def placements(self) -> "pd.DataFrame":
        return self._table("placements")

    @property
    def pools(self) -> "pd.DataFrame":
        return self._table("pools")

    @property
    def sites(self) -> "pd.DataFrame":
        return self._table("sites")

    @property
    def bom(self) -> "pd.DataFrame":
        return self._table("bom")

    @property
    def workloads(self) -> "pd.DataFrame":
        return self._table("workloads")

    @property
    def demand(self) -> "pd.DataFrame":
        return self._table("demand")

    @property
    def reuse(self) -> "pd.DataFrame":
        return self._table("reuse")

    @property
    def racks(self) -> "pd.DataFrame":
        return self._table("racks")

    @property
    def years(self) -> "pd.DataFrame":
        return self._table("years")

    @property
    def break_evens(self) -> "pd.DataFrame":
        return self._table("break_evens")

    @property
    def blockers(self) -> "pd.DataFrame":
        return self._table("blockers")

    def to_dict(self) -> dict[str, Any]:
        """The content of `plan.json`."""
        return self._document.model_dump(mode="json")

    def _table(self, key: str) -> "pd.DataFrame":
        import pandas as pd  # the command line never needs it

        row_type: type[Record] = PlanDocument.__annotations__[key].__args__[0]
        rows = [row.model_dump() for row in getattr(self._document, key)]
        return pd.DataFrame(rows, columns=list(row_type.model_fields))
