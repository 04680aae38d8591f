"""A joint law for the random names: each is an affine function of one Gaussian vector."""

from collections.abc import Callable, Sequence
from random import Random

import numpy as np

from ...language import tree
from ...language.builders import added, multiplied
from ...language.linear import operations
from ...language.linear.operations import is_call, name_of, names_in, stacked, unconditioned
from ...language.tree import Call, Formula, Node, Predicate, Relation, Symbol, call, number
from . import drawing


class Laws:
    def __init__(self, assumptions: Sequence[Node], taken: set[str]) -> None:
        self.random = operations.random_names(assumptions)
        self.noise = tree.fresh_name("z", taken)
        self.means: dict[tuple[str, ...], Node] = {}
        self.covariances: dict[tuple[str, ...], Node] = {}
        self.crossed: dict[tuple[str, str], Node] = {}
        self.lawful: set[str] = set()
        self.used: list[Node] = []  # the assumptions that it meets by construction
        self.apart = [
            [names_in(arg) for arg in args]
            for args in operations.stated("independent", assumptions)
        ]
        for each in assumptions:
            self._note(each)

    def _note(self, assumption: Node) -> None:
        match assumption:
            case Predicate("law", [subject, Call("Normal", [mean, covariance])]):
                names = tuple(map(name_of, stacked(unconditioned(subject)[0])))
                if all(names) and self.lawful.isdisjoint(names):
                    self.means[names], self.covariances[names] = mean, covariance
                    self.lawful.update(names)
                    self.apart.append([set(names), names_in(mean, *unconditioned(subject)[1])])
            case Relation("==", Call("E" | "Var" | "Cov" as kind, args), value) if not isinstance(
                assumption, tree.Defined
            ):
                if (
                    kind == "E"
                    and is_call(args[0], "*")
                    and len(factors := operations.arguments(args[0])) == 2
                ):
                    kind, args = (
                        "Cov",
                        (
                            factors[0],
                            factors[1]
                            if name_of(factors[1])
                            else operations.transposed(factors[1]),
                        ),
                    )
                names = tuple(dict.fromkeys(map(name_of, args)))
                if all(names) and self.lawful.isdisjoint(names[:1] if len(names) == 1 else ()):
                    table = (
                        self.means
                        if kind == "E"
                        else self.covariances
                        if len(names) == 1
                        else self.crossed
                    )
                    table[names] = value  # type: ignore[index]
                    self.used.append(assumption)

    def _are_apart(self, a: Sequence[str], b: Sequence[str]) -> bool:
        places = (
            [{k for k, x in enumerate(groups) if x & set(names)} for names in (a, b)]
            for groups in self.apart
        )
        return any(first and second and first != second for first, second in places)

    def drawn(self, chance: Random, shape: Callable[[str], tuple[int, int]]) -> dict[str, Formula]:
        """The formulas may still hold the names of parameters."""
        groups = [names for names in self.covariances if len(names) > 1]
        groups += [
            (name,) for name in sorted(self.random) if not any(name in names for names in groups)
        ]
        groups = [names for names in groups if self.random.issuperset(names)]
        sizes = [sum(shape(name)[0] for name in names) for names in groups]
        found, start, is_tied = {}, 0, chance.random() < 0.5
        for names in groups:
            offset = 0
            for name in names:
                (rows, columns), whole = shape(name), sum(shape(x)[0] for x in names)
                mean = self.means.get(names) or drawing.as_tree(
                    drawing.matrix(chance, rows, columns, set())
                )
                if len(names) > 1:
                    mean = call("*", drawing.as_tree(np.eye(rows, whole, offset)), mean)
                own = multiplied(
                    drawing.as_tree(np.eye(rows, sum(sizes), start + offset)), Symbol(self.noise)
                )
                own = (
                    own
                    if columns == 1
                    else call("*", own, drawing.as_tree(np.arange(1.0, columns + 1)[None]))
                )
                found[name], offset = Formula(added(mean, own)), offset + rows
            start += offset

        def block(i: int, j: int) -> Node:
            a, b = groups[i], groups[j]
            if i == j:
                own = drawing.matrix(chance, sizes[i], sizes[i], {"positive_definite"})
                return self.covariances.get(a) or drawing.as_tree(own)
            for pair, is_turned in (((a[0], b[0]), False), ((b[0], a[0]), True)):
                if pair in self.crossed:
                    return (
                        call("transpose", self.crossed[pair]) if is_turned else self.crossed[pair]
                    )
            share = is_tied and not self._are_apart(a, b)
            corner = np.zeros((sizes[i], sizes[j]))
            corner[(0, -1) if i < j else (-1, 0)] = share / 2
            return drawing.as_tree(corner)

        if groups:
            table = [[block(i, j) for j in range(len(groups))] for i in range(len(groups))]
            spread = operations.blocks(table) if len(groups) > 1 else table[0][0]
            centre = operations.column([number(0)] * sum(sizes))
            found[self.noise] = Formula(call("Normal", centre, spread))
        return found
