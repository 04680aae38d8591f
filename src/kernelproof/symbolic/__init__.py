"""The scalar prover, which never imports `numeric`. Other packages use only these names."""

from .algebra.atoms import Exp
from .algebra.enclosures import NoEnclosure, decimal, enclose, sign_of
from .algebra.normal import factored, factors, normal, vanishes
from .algebra.values import is_complex, outer_atoms, symbols_of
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
