"""The scalar prover, which never imports `numeric`. Other packages use only these names."""

from .algebra.atoms import Exp, is_complex, outer_atoms, symbols_of
from .algebra.enclosures import NoEnclosure, decimal, enclose, sign_of
from .algebra.normal import factored, factors, normal, vanishes
from .cover import admitted, common_cases, examined
from .evaluation import Names, holds, names_of, value
from .prover import Case, Open, Proof, admits, decide, refuted_at
from .questions import (
    closed_form,
    form_by_cases,
    is_evident,
    is_true,
    outcome,
    pieces,
    regions,
    short_form,
    trial,
)
from .readable import neatest, relation, written
from .records import record_of
from .signs.facts import Fact
from .signs.region import Region, by_cases
from .signs.sets import ANY, NONZERO, RELATION_OF, Signs
from .special.table import OPERATIONS
from .witnesses import UNSURE, Refutation, varied_points
from .work.budget import STEPS_A_SECOND, Allowance, Exhausted, attempt, budget, spend
from .work.outcomes import Stuck, Undefined

__all__ = [
    "ANY",
    "NONZERO",
    "OPERATIONS",
    "RELATION_OF",
    "STEPS_A_SECOND",
    "UNSURE",
    "Allowance",
    "Case",
    "Exhausted",
    "Exp",
    "Fact",
    "Names",
    "NoEnclosure",
    "Open",
    "Proof",
    "Refutation",
    "Region",
    "Signs",
    "Stuck",
    "Undefined",
    "admits",
    "admitted",
    "attempt",
    "budget",
    "by_cases",
    "closed_form",
    "common_cases",
    "decide",
    "decimal",
    "enclose",
    "examined",
    "factored",
    "factors",
    "form_by_cases",
    "holds",
    "is_complex",
    "is_evident",
    "is_true",
    "names_of",
    "neatest",
    "normal",
    "outcome",
    "outer_atoms",
    "pieces",
    "record_of",
    "refuted_at",
    "regions",
    "relation",
    "short_form",
    "sign_of",
    "spend",
    "symbols_of",
    "trial",
    "value",
    "vanishes",
    "varied_points",
    "written",
]
