"""Exact points that the assumptions seem to admit, drawn from the statement alone."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from random import Random

import numpy as np

from ...language import tree
from ...language.builders import added, conjuncts, difference, is_equation, multiplied
from ...language.linear import operations
from ...language.linear.elaboration import size_names
from ...language.linear.operations import PROPERTIES, arguments, is_call, name_of, names_in
from ...language.linear.shapes import extent_of
from ...language.linear.sizes import size_tree
from ...language.tree import ONE, Formula, Node, Statement, Symbol, Witness, call, number
from . import drawing
from .arrays import Evaluation, Stack, TooHard, Valueless
from .judgements import Judgement, judged
from .laws import Laws

RETRIES = 8
MAX_ENTRIES = 150


@dataclass
class Points:
    statement: Statement
    seed: int
    hint: Witness = field(default_factory=dict)  # numbers that meet the assumptions on them

    def __post_init__(self) -> None:
        self.chance = Random(self.seed)
        self.said = said = list(conjuncts(*self.statement.assumptions))
        self.shapes = operations.declared_shapes(said)
        parts = [part for node in (self.statement.claim, *said) for part in tree.walk(node)]
        spaces = {name_of(args[0]) for args in operations.stated("rkhs", said)}
        spaces |= {name_of(args[1]) for args in operations.stated("member", said)}
        self.dimensions = [operations.dimension_of(Symbol(x)).name for x in sorted(spaces)]
        self.sizes = sorted(size_names(self.statement.claim, *said)) + self.dimensions
        self.uses = {x.name: x for x in parts if isinstance(x, tree.Unknown | tree.Term)}
        self.kernels = {name_of(args[1]) for args in operations.stated("rkhs", said)}
        self.bound = {x.variable: (x.rows, x.columns) for x in parts if isinstance(x, tree.Over)}
        self.properties: dict[str, set[str]] = defaultdict(set)
        for each in map(operations.unquantified, said):
            if is_call(each, *PROPERTIES):
                self.properties[name_of(arguments(each)[0])].add(getattr(each, "name", ""))
            elif is_call(each, "law"):
                self.properties[name_of(arguments(arguments(each)[1])[-1])].add(
                    "positive_semidefinite"
                )
        for name in names_in(*(part for part in parts if is_call(part, "expm"))):
            self.properties[name].add("exponent")
        self.laws = Laws(said, names_in(self.statement.claim, *said))
        self.solved = self._solved()
        names = (
            names_in(self.statement.claim, *said)
            - spaces
            - {*self.sizes, *self.solved, *self.laws.random}
        )
        self.free = sorted(names, key=lambda name: (name in self.shapes, name in self.uses, name))

    def _solved(self) -> dict[str, Node]:
        """Names that an equation gives, each in terms of those that no equation gives."""
        solved: dict[str, Node] = {}
        for each in self.said:
            if (
                is_equation(each)
                and not isinstance(each, tree.Defined)
                and each not in self.laws.used
            ):
                equation = tree.substitute(each, solved)
                assert isinstance(equation, tree.Relation)
                for subject, value in operations.solved_for(equation):
                    if (name := name_of(subject)) not in (
                        *self.statement.integers,
                        *self.laws.lawful,
                    ):
                        solved = {x: tree.substitute(y, {name: value}) for x, y in solved.items()}
                        solved[name] = value
                        self.laws.random.discard(name)
                        break
        return solved

    def draw(self, sizes: tuple[int, ...], is_special: bool = False) -> Witness | None:
        """The sizes are dealt out in turn. At a special point, matrices have low rank."""
        for attempt in range(RETRIES):
            order = self.sizes if not attempt else self.chance.sample(self.sizes, len(self.sizes))
            dealt = (
                sizes[k % len(sizes)] + (attempt > 3) * self.chance.randrange(3) for k in count()
            )
            witness = {
                name: Formula(number(size)) for name, size in zip(order, dealt, strict=False)
            }
            witness |= self.hint if attempt >= RETRIES - 2 else {}
            try:
                with np.errstate(all="ignore"):
                    if self._filled(witness, is_special):
                        return witness
            except (Valueless, TooHard, np.linalg.LinAlgError):
                continue
        return None

    def _filled(self, witness: dict[str, Formula], is_special: bool) -> bool:
        inequalities = [each for each in self.said if not is_call(each, *operations.DECLARATIONS)]
        waiting = [(names_in(each), each) for each in inequalities if each not in self.laws.used]
        if not self._meets([each for names, each in waiting if names <= witness.keys()], witness):
            return False
        for name in (name for name in self.free if name not in witness):
            due = [each for names, each in waiting if name in names and names <= {*witness, name}]
            if not self._chosen(name, due, witness, is_special and self.chance.random() < 0.6):
                return False
        witness |= self.laws.drawn(self.chance, lambda name: self.shape(name, witness))
        witness |= {name: Formula(value) for name, value in self.solved.items()}
        noise = operations.noise_of(witness).keys()
        for _ in witness:
            known = {
                name: x
                for name, x in witness.items()
                if name not in noise and names_in(x.body) <= {*noise, *x.parameters}
            }
            if not (
                late := [
                    name
                    for name in witness
                    if name not in known and names_in(witness[name].body) - noise
                ]
            ):
                break
            witness |= {
                name: Formula(tree.instantiate(witness[name].body, known), witness[name].parameters)
                for name in late
            }
        else:
            return False
        settled = {*self.free, *self.sizes}
        return self._meets([x for x in inequalities if not names_in(x) <= settled], witness)

    def _meets(self, conditions: list[Node], witness: Witness) -> bool:
        at = Evaluation(witness)
        return all(judged(each, at) == Judgement.HOLDS for each in conditions)

    def shape(self, name: str, witness: Witness) -> tuple[int, int]:
        rows, columns = map(Evaluation(witness).whole, self.shapes.get(name, (ONE, ONE)))
        if min(rows, columns) < 1 or rows * columns > MAX_ENTRIES:
            raise TooHard
        return rows, columns

    def _chosen(
        self, name: str, due: list[Node], witness: dict[str, Formula], is_special: bool
    ) -> bool:
        shape = self.shape(name, witness)
        drawn = (
            self._value(name, shape, witness, is_special)
            for _ in range(RETRIES * (1 + (shape == (1, 1))))
        )
        candidates: Iterator[Formula] = drawn
        equations = [x for x in due if is_equation(x) and not isinstance(x, tree.Defined)]
        if equations and name not in self.uses:
            special = chain(
                self._linear(name, shape, equations, witness),
                drawing.structured(self.chance, *shape),
            )
            candidates = chain((Formula(drawing.as_tree(x)) for x in special), drawn)
        fitting = next((x for x in candidates if self._meets(due, witness | {name: x})), None)
        witness |= {name: fitting} if fitting else {}
        return bool(fitting)

    def _value(
        self, name: str, shape: tuple[int, int], witness: Witness, is_special: bool
    ) -> Formula:
        chance, said = self.chance, self.properties[name]
        if name in self.uses:
            return self._function(name, shape, witness)
        if name in self.statement.integers:
            return Formula(drawing.exact(chance.choice((1, 2, 1, 2, 3, 0, -1, 4))))
        if shape == (1, 1) and not is_special:
            return Formula(
                drawing.exact(float(chance.choice(drawing.NUMBERS[: chance.choice((6, 8, 99))])))
            )
        return Formula(drawing.as_tree(drawing.matrix(chance, *shape, said, is_special)))

    def _function(self, name: str, shape: tuple[int, int], witness: Witness) -> Formula:
        use, said, at = self.uses[name], self.properties[name], Evaluation(witness)
        slots = tuple(
            f"x{k + 1}" if len(use.args) > 1 else "i" if isinstance(use, tree.Term) else "x"
            for k in range(len(use.args))
        )
        extents = (extent_of(arg, {**self.bound, **self.shapes}) for arg in use.args)
        sizes = [[at.whole(size_tree(size)) for size in extent] for extent in extents]
        x = drawing.feature([(Symbol(x), k[0], k[1]) for x, k in zip(slots, sizes, strict=True)])
        if name in self.kernels:
            body = operations.column(
                [ONE, x, *(call("^", x, number(k)) for k in range(2, 9))][: shape[0]]
            )
        else:
            forms = drawing.shapes_of_number(x)
            weight = self.chance.choice(
                forms[1:3] if any("definite" in each for each in said) else forms
            )
            a, b = (drawing.as_tree(drawing.matrix(self.chance, *shape, said)) for _ in range(2))
            body = (
                added(a, multiplied(weight, b))
                if shape != (1, 1) or self.chance.random() < 0.5
                else weight
            )
        return Formula(body, slots, isinstance(use, tree.Term), name in self.kernels)

    def _linear(
        self,
        name: str,
        shape: tuple[int, int],
        equations: Sequence[Node],
        witness: Mapping[str, Formula],
    ) -> Iterator[Stack]:
        """Solutions of the equations, should they be linear in this matrix."""
        from sympy import Matrix, Rational

        def gaps(value: Stack) -> Stack:
            at = Evaluation(witness).at({name: value})
            found = [at(difference(*arguments(each))).ravel() for each in equations]
            is_even = self.properties[name] - {"invertible", "exponent"}
            return np.concatenate([*found, *([(value - value.T).ravel()] if is_even else [])])

        try:
            start = gaps(np.zeros(shape))
            slopes = [gaps(unit.reshape(shape)) - start for unit in np.eye(shape[0] * shape[1])]
        except (Valueless, TooHard):
            return
        table = np.column_stack([*slopes, -start])
        reduced, pivots = Matrix(
            [[Rational(x).limit_denominator(10**6) for x in row] for row in table]
        ).rref()
        rows = np.array(reduced.tolist(), float)
        for _ in range(3 if len(slopes) not in pivots else 0):
            value = drawing.matrix(self.chance, *shape, self.properties[name]).ravel()
            value[list(pivots)] = 0
            value[list(pivots)] = (rows[:, -1] - rows[:, :-1] @ value)[: len(pivots)]
            yield value.reshape(shape)
