"""What `derive` returns, as plain data."""

from dataclasses import dataclass, field
from typing import Any

from ...display import rendered
from ...language.scope import Scope
from ...verdict.result import Result, Step, weakest
from ..catalogue import MarkovForm, StateForm


@dataclass(frozen=True)
class Assertion:
    """A claim as a claim file makes it: text or a higher claim, and what it adds to the scope."""

    statement: object
    assuming: tuple[str, ...] = ()
    integers: tuple[str, ...] = ()
    definitions: tuple[str, ...] = ()

    def within(self, scope: Scope) -> Scope:
        return scope.extended(
            assuming=self.assuming, integers=self.integers, definitions=self.definitions
        )


@dataclass(frozen=True)
class Proposal:
    """A piece of the theory: its formulas, how a reader sees them, and the claims behind them."""

    name: str
    title: str
    assertions: tuple[Assertion, ...]
    formulas: dict[str, str] = field(default_factory=dict)
    lines: tuple[Step, ...] = ()
    model: StateForm | None = None
    effort: int = 1  # its claims get this multiple of the time limit


@dataclass(frozen=True)
class Established:
    proposal: Proposal
    results: tuple[Result, ...]  # one for each assertion

    @property
    def weakest(self) -> Result:
        return weakest(self.results)


@dataclass(frozen=True)
class Subject:
    """The kernel as read, in our syntax, with its definitions expanded."""

    kernel: str
    latex: str
    latex_conditions: tuple[str, ...]
    on: tuple[str, str]
    discrete: bool
    dimension: int | str
    scope: Scope
    space: str = ""  # in words, if the points are vectors or the values are matrices
    is_sphere: bool = False

    @property
    def is_on_a_line(self) -> bool:
        return self.dimension == 1 and not self.space


@dataclass(frozen=True, repr=False)
class Theory:
    subject: Subject
    verdicts: tuple[Established, ...]  # on the three properties
    findings: tuple[Established, ...]
    remarks: tuple[str, ...] = ()

    @property
    def properties(self) -> dict[str, Result]:
        return {finding.proposal.name: finding.weakest for finding in self.verdicts}

    @property
    def formulas(self) -> dict[str, str]:
        """Those that are proved or supported; `to_dict()["results"]` says which."""
        kept = (f for f in self.findings if f.weakest.verdict in ("proved", "supported"))
        return {name: text for finding in kept for name, text in finding.proposal.formulas.items()}

    @property
    def state_space(self) -> StateForm | None:
        """The model that `gram` runs, if it is proved."""
        proved = (each.proposal for each in self.findings if each.weakest.verdict == "proved")
        return next((proposal.model for proposal in proved if proposal.model), None)

    @property
    def markov(self) -> MarkovForm | None:
        """That model, if the process is its own state."""
        if (model := self.state_space) is None or model.readout != (("1",),):
            return None
        return MarkovForm(model.covariance[0][0], model.transition[0][0], model.innovation[0][0])

    @property
    def scope(self) -> Scope:
        return self.subject.scope.extended(integers=("t", "s") if self.discrete else ())

    @property
    def on(self) -> tuple[str, str]:
        return self.subject.on

    @property
    def discrete(self) -> bool:
        return self.subject.discrete

    def to_dict(self) -> dict[str, Any]:
        return {
            "kernel": self.subject.kernel,
            "on": "sphere" if self.subject.is_sphere else list(self.on),
            "discrete": self.discrete,
            "dimension": self.subject.dimension,
            "assuming": list(self.scope.assuming),
            "properties": {name: result.to_dict() for name, result in self.properties.items()},
            "formulas": self.formulas,
            "results": {
                finding.proposal.name: {
                    "verdict": finding.weakest.verdict,
                    "formulas": finding.proposal.formulas,
                    "claims": [result.to_dict() for result in finding.results],
                }
                for finding in self.findings
            },
            "remarks": list(self.remarks),
        }

    def __repr__(self) -> str:
        return rendered("theory_text:as_text", self)

    def latex(self) -> str:
        """To paste into a document that loads amsmath."""
        return rendered("theory_text:as_latex", self)

    def claim_file(self) -> str:
        """Python source for `kernelproof check`."""
        return rendered("theory_text:as_claim_file", self)

    def html(self) -> str:
        """A self-contained report, with plots."""
        return rendered("theory_page:theory_page", self)
