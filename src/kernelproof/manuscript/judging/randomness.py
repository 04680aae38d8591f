"""Which names of a step are random, and which of those are independent."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ...language.tree import ONE, Node, children
from ..context.knowledge import Knowledge
from ..context.models import ProbabilityModel, subjects
from ..formulas.nodes import MOMENTS, Glyph, calls, mentioned, outside, symbols
from .hypotheses import sources
from .rendering import Translation
from .wording import quoted

_NOISES = ("e", "epsilon", "varepsilon", "eta", "v")


@dataclass
class Randomiser:
    """It adds to `found` what it supplies, and the premises that it uses."""

    found: Translation
    model: ProbabilityModel
    knowledge: Knowledge

    def assumptions(self, whole: Node, free: Sequence[str], averaged: set[str]) -> Iterator[str]:
        """Without a law, what is averaged is random, unless it also stands outside an average."""
        found = self.found
        known = self.model.random | mentioned(*(x.args[-1] for x in calls(whole, *MOMENTS)))
        unaveraged = outside(whole)
        columns = {name for name in averaged if found.sorts.get(found.symbols[name]) == "column"}

        def is_random(name: str) -> bool:
            node = found.symbols[name]
            is_outside = node in unaveraged or (
                isinstance(node, Glyph) and self.knowledge.is_used(node, "constant")
            )
            if isinstance(node, Glyph) and self.knowledge.is_used(node, "averaged"):
                return name in averaged or node in known
            if node in known or (mentioned(node) & known and not is_outside):
                return True
            is_factor = bool(columns) and (name not in columns or found.outlines[name][1] != ONE)
            return name in averaged and not is_outside and not is_factor

        drawn = {found.symbols[name] for name in filter(is_random, free)}

        def is_derived(name: str) -> bool:
            """A function of a random name is random, but a moment of one is not."""
            node = found.symbols[name]
            return isinstance(node, Glyph) and bool(sources(node, self.knowledge, outside) & drawn)

        random = found.random = [x for x in free if is_random(x) or is_derived(x)]
        if constant := [name for name in free if name in averaged and name not in random]:
            listed = quoted(*(found.symbols[name] for name in constant))
            found.supplied.append(f"{listed} {'are' if constant[1:] else 'is'} not random")
            yield f"constant({', '.join(constant)})"
        if random:
            yield f"random({', '.join(random)})"
        yield from self._independence({found.symbols[name]: name for name in random})

    def _independence(self, random: dict[Node, str]) -> Iterator[str]:
        """Names that are given laws one by one are meant to be independent."""
        roots = [x for x in self.model.laws if not mentioned(x.body) & self.model.random]
        groups = [own for x in roots if (own := [y for y in subjects(x.head) if y in random])]
        if groups[1:]:
            self.found.supplied.append(f"{quoted(*(x[0] for x in groups))} are independent")
            listed = (_stacked([random[x] for x in group]) for group in groups)
            yield f"independent({', '.join(listed)})"
        noises = _NOISES[: None if self.knowledge.speaks_of("noise") else 3]
        lawful = symbols(*(x for law in self.model.laws for x in subjects(law.head)))
        for glyph, name in random.items():
            for said in [
                *filter(self.knowledge.is_fresh, self.knowledge.about(glyph, "independent"))
            ][:1]:
                others = [x for x in random if x != glyph and x in (*children(said.body),)]
                others = others or [x for x in random if x != glyph and not [*children(said.body)]]
                if others and not {glyph, *others} <= lawful:
                    self.found.premises.append(said)
                    yield f"independent({name}, {_stacked([random[x] for x in others])})"
            for said in self.knowledge.about(glyph, "centred")[: glyph not in lawful]:
                self.found.premises.append(said)
                yield f"E({name}) == 0"
            if isinstance(glyph, Glyph) and glyph.letter in noises and glyph not in lawful:
                self.found.supplied.append(f"{quoted(glyph)} is independent noise of mean 0")
                yield f"E({name}) == 0"
                if rest := [
                    x for other, x in random.items() if getattr(other, "letter", "") != glyph.letter
                ]:
                    yield f"independent({name}, {_stacked(rest)})"


def _stacked(names: list[str]) -> str:
    return f"Matrix([[{'], ['.join(names)}]])" if names[1:] else names[0]
