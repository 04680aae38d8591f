"""A version of a step as a statement of our language, with its assumptions."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import cycle

from ...language import tree
from ...language.printer import text
from ...language.tree import Call, Node, Symbol, call
from ..context.knowledge import Knowledge
from ..context.models import ProbabilityModel, model_of
from ..formulas.nodes import BINDERS, MOMENTS, Glyph, calls, replaced, symbols
from . import hypotheses, sorts
from .randomness import Randomiser
from .rendering import Translation, space, written
from .shapes import SCALAR, Fitter, Unfit
from .unfolding import Version, without_common_terms
from .unknowns import Namer
from .wording import quoted

_SIZES = "nmpqrlbc"
_COUNTS = frozenset(map(Glyph, "nNdDmM"))
_ASSUMED = {"equation": "==", "value": "==", "law": "~"}


def translate(
    version: Version, sign: str, knowledge: Knowledge, *, plain: bool = False, numbers: bool = False
) -> Translation:
    """With `plain`, operators are unknowns too. With `numbers`, so is each name not evidently more.

    Raises Unfit if no reading gives the names shapes that fit.
    """
    return _Translator(version, sign, knowledge, plain, numbers).translation()


class _Translator:
    def __init__(
        self, version: Version, sign: str, knowledge: Knowledge, plain: bool, numbers: bool
    ) -> None:
        self.knowledge, self.sign, self.numbers = knowledge, sign, numbers
        left, right = version.sides
        if sign == "==":
            left, right = without_common_terms(left, right)
        self.claim = call("law" if sign == "~" else "claim", left, right)
        is_random = sign == "~" or (not plain and any(calls(self.claim, *MOMENTS)))
        self.model = (
            model_of(self.claim, knowledge, [old for old, *_ in version.values])
            if is_random
            else ProbabilityModel((), frozenset(), frozenset())
        )
        tied = [*version.hypotheses, *self.model.laws]
        glyphs = symbols(self.claim, *(version.unfolded(x.body) for x in tied))
        self.premises = [*tied, *dict.fromkeys(hypotheses.bounds(glyphs, knowledge))]
        relations = [(sign, left, right)] + [
            (_ASSUMED.get(x.kind, x.kind), version.unfolded(x.head), version.unfolded(x.body))
            if x.kind != "positive" else (">", x.head, tree.ZERO)
            for x in self.premises
        ]  # fmt: skip
        relations = [(s, self._conditional(a) if s == "~" else a, b) for s, a, b in relations]
        whole = Call("", tuple(x for _, *pair in relations for x in pair))
        self.mirrors = hypotheses.mirror_images(whole)
        turned: dict[Node, Node] = {a: call("mirror", b) for a, b in self.mirrors.items()}
        relations = [(s, replaced(a, turned), replaced(b, turned)) for s, a, b in relations]
        self.whole = replaced(whole, turned)
        bars_alike = knowledge.speaks_of("determinant") and not knowledge.customs.has_determinants
        self.namer = Namer(
            list(tree.children(self.whole)), plain, sign == "~" or bool(self.model.laws), bars_alike
        )
        self.relations = [(s, self.namer(a), self.namer(b)) for s, a, b in relations]
        self.is_tied, self.used = bool(version.hypotheses), version.premises
        self.supplied = version.supplied

    def _conditional(self, law: Node) -> Node:
        """Conditioning on a constant says nothing."""
        subject, known = tree.children(law)
        given = [x for x in tree.children(known) if symbols(x) & self.model.random]
        return call("given", subject, call("list", *given)) if given else subject

    def translation(self) -> Translation:
        leaves, knowledge = self.namer.leaves, self.knowledge
        among_arrays = sorts.speaks_of_arrays(self.whole, knowledge)
        choices = {
            name: sorts.options(x.node, knowledge, among_arrays) for name, x in leaves.items()
        }
        glyphs = {name: x.node for name, x in leaves.items() if isinstance(x.node, Glyph)}
        shown = {
            name: found for name, x in glyphs.items() if (found := sorts.evident_sort(x, knowledge))
        }
        has_matrix = "matrix" in shown.values()
        for name in choices:
            is_doubtful = name not in shown and not (has_matrix and name[0] in "ABCFGHKLPQRSUVWX")
            if name in self.namer.integers:
                choices[name] = ["number"]
            elif self.numbers and is_doubtful and choices[name][0] != "identity":
                choices[name].sort(key=lambda sort: sort != "number")
        oblong = []
        for name, glyph in glyphs.items():
            said = [x for x in knowledge.about(glyph, "shape") if x.head == glyph][:1]
            sizes = [
                x for each in said if knowledge.is_near(each) for x in tree.children(each.body)
            ]
            if len(set(sizes)) == 2:
                oblong.append(name)
            elif sizes[1:] or hypotheses.declared_properties(glyph, knowledge):
                choices[name] = [x.replace("matrix", "square") for x in choices[name]]
        for strain, reading in sorts.readings(choices, shown.keys()):
            with suppress(Unfit):
                fitter = Fitter(reading)
                fitted = [fitter.alike(a, b) for _, a, b in self.relations]
                if any(len(set(map(fitter.settled, fitter.outlines[x]))) == 1 for x in oblong):
                    continue
                pairs = zip(self.relations, fitted, strict=True)
                if all(sign in ("==", "~") or shape == SCALAR for (sign, *_), (_, shape) in pairs):
                    return replace(
                        self._written(fitter, [sides for sides, _ in fitted]), strain=strain
                    )
        raise Unfit

    def _name_sizes(self, fitter: Fitter, sides: list[Node]) -> None:
        """A declared size keeps its name if the step uses that as a number."""
        leaves = self.namer.leaves
        numbers = {
            x.node: Symbol(name) for name, x in leaves.items() if fitter.sorts[name] == "number"
        }
        counts = [x for x in numbers if x in _COUNTS]
        for name, leaf in leaves.items():
            said = [x.body for x in self.knowledge.about(leaf.node, "shape") if x.head == leaf.node]
            declared = tree.children(said[0]) if said else ()
            for size, glyph in zip(fitter.outlines[name], declared, strict=False):
                if glyph in numbers:
                    counts = []
                    with suppress(Unfit):
                        fitter.unify(size, numbers[glyph])
        every = Call("", (*sides, *(size for pair in fitter.outlines.values() for size in pair)))
        sizes = (x for x in tree.walk(fitter.settled(every)) if isinstance(x, Symbol))
        spare = list(dict.fromkeys(x for x in sizes if x.name[0] == "#"))
        if len(spare) == len(counts) == 1 and numbers[counts[0]].name not in self.namer.integers:
            self.namer.supplied.append(f"{quoted(*counts)} is the dimension")
            fitter.unify(spare.pop(), numbers[counts[0]])
        taken = set(leaves)
        for size, letter in zip(spare, cycle([x for x in _SIZES if x not in taken] or "n")):
            taken.add(name := tree.fresh_name(letter, taken))
            fitter.unify(size, Symbol(name))

    def _written(self, fitter: Fitter, pairs: list[list[Node]]) -> Translation:
        namer = self.namer
        self._name_sizes(fitter, [side for pair in pairs for side in pair])
        pairs = [list(map(fitter.settled, pair)) for pair in pairs]
        signs = (f" {sign} " for sign, *_ in self.relations)
        statement, *assumed = (
            x.join(map(written, pair)) for x, pair in zip(signs, pairs, strict=True)
        )
        every = [x for pair in pairs for side in pair for x in tree.walk(side)]
        uses = {x.name: x for x in every if isinstance(x, Symbol | tree.Term | tree.Unknown)}
        bound = {x.args[1] for x in every if isinstance(x, Call) and x.name in BINDERS}
        leaves = {name: x for name, x in namer.leaves.items() if name in uses}
        opaque = [quoted(x.node) for x in leaves.values() if x.is_opaque]
        mirrored = (f"{quoted(a)} is the transpose of {quoted(b)}" for a, b in self.mirrors.items())
        settle = fitter.settled
        found = Translation(
            statement,
            (pairs[0][0], pairs[0][1]),
            {x: (settle(a), settle(b)) for x, (a, b) in fitter.outlines.items() if x in leaves},
            {name: x.node for name, x in leaves.items()},
            {x.node: fitter.sorts[name] for name, x in leaves.items() if not x.is_opaque},
            opaque + ["the range of a sum or an integral"] * namer.is_modelled,
            self.is_tied,
            functions=[name for name, x in uses.items() if isinstance(x, tree.Unknown)],
            integers=sorted(x for x in namer.integers if Symbol(x) not in bound),
            supplied=[*self.supplied, *namer.supplied, *mirrored],
            premises=list(dict.fromkeys((*self.used, *self.premises))),
        )
        free = [name for name in leaves if Symbol(name) not in bound]
        found.assuming += [x for name in free for x in self._declarations(name, uses[name], found)]
        found.assuming += assumed
        found.laws = [
            (a, b)
            for (sign, *_), (a, b) in zip(self.relations[1:], pairs[1:], strict=True)
            if sign == "~"
        ]
        averaged = {name for name in free if leaves[name].is_averaged}
        if averaged or namer.is_law:
            chance = Randomiser(found, self.model, self.knowledge)
            unindexed = [name for name in free if name not in namer.integers]
            found.assuming += chance.assumptions(self.whole, unindexed, averaged)
        return found

    def _declarations(self, name: str, use: Node, found: Translation) -> Iterator[str]:
        glyph, (rows, columns) = found.symbols[name], found.outlines[name]
        subject, tail = name, ""
        if isinstance(use, tree.Term | tree.Unknown):
            places = [
                f"{'i' if isinstance(use, tree.Term) else 't'}{n}" for n in range(len(use.args))
            ]
            subject = text(type(use)(name, tuple(map(Symbol, places))))
            tail = f" for all {', '.join(places)}"
        if name in self.namer.integers:
            yield from [f"{name} >= 1"] * (name in self.namer.limits)
        elif (rows, columns) != SCALAR:
            yield f"{subject} in {space(rows, columns)}{tail}"
            if rows == columns and isinstance(glyph, Glyph):
                found.properties[name] = kinds = self._properties(glyph, found)
                forms = {"orthogonal": f"{subject}'*{subject} == eye({text(rows)})"}
                yield from (forms.get(kind, f"{kind}({subject})") + tail for kind in sorted(kinds))
        elif use in (size for pair in found.outlines.values() for size in pair):
            return
        elif isinstance(glyph, Glyph) and self._is_positive(glyph):
            found.supplied.append(f"{quoted(glyph)} is positive")
            yield f"{subject} > 0{tail}"
        elif not tail:
            yield f"{name} in R"

    def _is_positive(self, glyph: Glyph) -> bool:
        is_bounded = any(glyph in (x.head, x.body) for x in self.premises)
        return not is_bounded and hypotheses.is_scale(glyph, self.whole, self.knowledge)

    def _properties(self, glyph: Glyph, found: Translation) -> set[str]:
        said = hypotheses.declared_properties(glyph, self.knowledge)
        found.premises += said
        kinds = {each.kind for each in said}
        is_free = kinds.isdisjoint({"positive_definite", "orthogonal"})
        if is_free and hypotheses.is_covariance(glyph, self.knowledge):
            found.supplied.append(f"{quoted(glyph)} is symmetric and positive definite")
            kinds.add("positive_definite")
        return kinds
