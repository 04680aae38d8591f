"""The verdict on one step. A failure is a query only if one slip explains it."""

import re
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal

from ...errors import InputError
from ...language.tree import Node, call, children
from ...runtime.requests import prove
from ...runtime.worker import describe_crash
from ...verdict.result import Result
from ..context.knowledge import Knowledge
from ..context.models import conditions, is_random, subjects
from ..context.premises import Link, Premise
from ..context.statements import law_of, named_by
from ..formulas.letters import density_parts, is_density
from ..formulas.nodes import (
    BINDERS,
    MOMENTS,
    Blot,
    Glyph,
    as_latex,
    calls,
    mentioned,
    parts,
    size,
    symbols,
)
from . import hypotheses, spectra
from .conventions import explicit, is_constant
from .rendering import Translation
from .shapes import SCALAR, Unfit
from .slips import Lapse, mendings
from .translation import Manner, translate
from .trials import agrees, has_stray, is_hopeless, lapses
from .unfolding import Version, cores, terms_of, versions
from .wording import latex, quoted

Standing = Literal["proved", "query", "waived", "definition", "repeated", "unchecked"]
SECONDS = 5  # for one statement
_SIGNS = {"=": "==", **{sign: sign for sign in ("<", "<=", ">", ">=")}}
_DERIVING = re.compile(
    r"\b(th(en|us|erefore)|hence|so\b|giv|yield|get|obtain|becom|simplif|(re-?)?writ|reduc|express"
    r"|equivalent|solution|substitut|using|expand|insert|plug|follow|lead|find|arriv|we have)",
    re.I,
)
_EDITS = 150  # that are tried on one version of a step
_QUESTIONS = 16  # put to the prover for one step
_BLIND_TRIES = 8  # repairs put to the prover, where floating point cannot sift them
_SMALLEST = 9  # nodes; between smaller sides, one edit joins almost any two


@dataclass(frozen=True)
class Ruling:
    link: Link
    standing: Standing
    reason: str = ""  # why it is unchecked
    unlock: str = ""  # a comment that may help
    reading: Translation | None = None
    result: Result | None = None
    repair: str = ""  # in the author's notation
    repaired: Translation | None = None  # which is proved

    @property
    def premises(self) -> list[Premise]:
        return self.reading.premises if self.reading else []


@dataclass(frozen=True)
class _Failing:
    version: Version
    reading: Translation | None  # None if the shapes do not fit


def judge_link(knowledge: Knowledge) -> Ruling:
    try:
        link, ruling = knowledge.link, _Judge(knowledge, as_law=True).ruling()
        is_density_too = link.sign == "=" and law_of(link.left.node, link.sign, link.right.node)
        if is_density_too and ruling.standing != "proved" and knowledge.values(link.left.node):
            other = _Judge(knowledge, as_law=False).ruling()
            return other if other.standing in ("proved", "query", "repeated") else ruling
        return ruling
    except RecursionError:
        return Ruling(knowledge.link, "unchecked", "not read: it is nested too deeply")
    except CancelledError:
        raise
    except Exception as error:  # a fault of ours costs only this step
        return Ruling(knowledge.link, "unchecked", f"internal error: {describe_crash(error)}")


class _Judge:
    def __init__(self, knowledge: Knowledge, as_law: bool) -> None:
        self.knowledge, self.link = knowledge, knowledge.link
        link, head = self.link, self.link.run.first.node
        self.sign = _SIGNS.get(link.sign, "")
        self.left, self.right = (explicit(side.node, link.run) for side in (link.left, link.right))
        if as_law and (law := law_of(link.left.node, link.sign, link.right.node)):
            subject, known = next(children(law[0])), conditions(law[0], knowledge)
            self.sign, self.left, self.right = (
                "~",
                call("given", subject, call("list", *known)),
                law[1],
            )
        self.bare = Version(self.left, self.right)
        is_loose = any(map(is_constant, symbols(self.left, self.right)))
        if (is_loose and self.sign == "==") or link.sign == r"\propto":
            varying, slack = _varying(head), "*" if link.sign == r"\propto" else "+"
            self.bare = replace(self.bare, slack=slack, varying=varying)
            self.sign = "==" if varying else ""
        self.asked: dict[tuple[str, ...], Result | str] = {}
        self.failures: list[_Failing] = []
        self.obstacle = ""
        self.is_stalled = False

    def ruling(self) -> Ruling:
        link = self.link
        if link.role == "definition" or (link.role == "naming" and not self.sign):
            return Ruling(link, "definition")
        if not self.sign:
            return Ruling(
                link, "unchecked", f"out of scope: the relation ${as_latex([link.sign])}$"
            )
        is_modelled = self.sign != "~" and any(map(is_density, symbols(self.left)))
        is_new = link.role == "naming" and not is_modelled and not self._earlier()
        for version in self._versions(is_new):
            left, right = version.sides
            if left == right and len(version.values) <= 1:
                return Ruling(link, "repeated", reading=self._translated(version))
            if found := self._proved(version):
                return found
        if self.failures and (found := self._query()):
            return found
        return self._unsettled(is_new)

    def _head(self) -> Node:
        for head, body in ((self.left, self.right), (self.right, self.left)):
            if named := named_by(head, body):
                return named[0]
        return self.left

    def _earlier(self) -> list[Premise]:
        """What has been said before of the quantity that this step gives a value."""
        knowledge = self.knowledge
        if self.sign != "~":
            return [each for each, _ in knowledge.values(self._head()) if each.at < self.link.at]
        own = subjects(self.left)
        laws = [
            x for x in knowledge.laws if x.at < self.link.at and set(subjects(x.head)) & set(own)
        ]
        values = [(each, value) for x in own for each, value in knowledge.values(x)]
        return laws + [
            x for x, value in values if any(is_random(y, knowledge) for y in symbols(value))
        ]

    def _versions(self, is_new: bool) -> Iterator[Version]:
        knowledge, found = self.knowledge, []
        for version in () if is_new else versions(self.bare, knowledge):
            found.append(version)
            yield version
        if self.link.role == "naming" and (other := spectra.partner(self.left, knowledge)):
            fixed = [
                x for x in knowledge.all_near("value") if x.last < 1 << 30 and not symbols(x.body)
            ]
            shared = symbols(self.right) & symbols(other.body)
            values = tuple((x.head, x.body, x) for x in fixed if x.head not in shared)
            for name, _ in spectra.conventions(knowledge):
                yield replace(self.bare, values=values, partner=other, convention=name)
        if self.sign != "==" or self.bare.slack or (self.link.is_given and is_new):
            return
        named = named_by(self.left, self.right)
        for before in hypotheses.equations(symbols(self.left, self.right), knowledge)[:1]:
            is_adjacent = (
                sum(
                    before.at.formula < n <= self.link.at.formula
                    for n in knowledge.customs.displays
                )
                <= 1
            )
            if named and is_adjacent and named[0] in symbols(before.head, before.body):
                solved = Version(self.left, self.right, solves=before)
                yield solved
        for version in found[:2]:
            if tied := list(
                filter(self._says_more, hypotheses.equations(symbols(*version.sides), knowledge))
            ):
                yield replace(version, hypotheses=tuple(tied[:1]))
                if tied[1:]:
                    yield replace(version, hypotheses=tuple(tied))

    def _says_more(self, equation: Premise) -> bool:
        """An equation that the definitions already give would only slow the prover."""
        others = islice(versions(Version(equation.head, equation.body), self.knowledge), 4)
        fair = (x for x in others if equation not in x.premises)
        return not any(agrees(reading) for x in fair if (reading := self._translated(x)))

    def _translated(self, version: Version, manner: Manner = Manner()) -> Translation | None:  # noqa: B008
        """Of the ways to match sizes with numbers, the one in which the step seems to hold."""
        found: list[Translation] = []
        with suppress(Unfit):
            for turn in range(6):
                found.append(
                    translate(version, self.sign, self.knowledge, replace(manner, turn=turn))
                )
                if (
                    not found[-1].is_guessed
                    or has_stray(found[-1])
                    or agrees(found[-1], sizes=(3, 3)) is False
                ):
                    break
                unequal = (agrees(found[-1], sizes=x) for x in ((4, 3, 2), (3, 4, 2)))
                if any(unequal):
                    return found[-1]
        return found[0] if found else None

    def _ask(self, reading: Translation) -> Result | None:
        key = reading.statement, *reading.assuming
        if key not in self.asked and not self.is_stalled:
            try:
                self.asked[key] = result = ask(reading)
                is_late = result.verdict == "undecided" and re.search("limit|budget", result.detail)
                self.is_stalled = bool(is_late) or len(self.asked) >= _QUESTIONS
            except InputError as error:
                self.asked[key] = str(error).partition("\n")[0]
        answer = self.asked.get(key, "")
        if isinstance(answer, str):
            self.obstacle = self.obstacle or (answer and f"out of scope: {answer}")
            return None
        if answer.verdict in ("supported", "undecided"):
            self.obstacle = self.obstacle or f"undecided: {answer.detail or 'no rule applies'}"
        return answer

    def _proved(self, version: Version) -> Ruling | None:
        reading = self._translated(version)
        tries = (
            [reading, self._translated(version, Manner(plain=True))]
            if self.sign != "~"
            else [reading]
        )
        if self.sign == "==" and not version.hypotheses and not version.slack:
            inner = [self._translated(Version(*pair)) for pair in islice(cores(*version.sides), 6)]
            for each in filter(None, inner):
                each.supplied.append("the rest of the two sides is the same")
            is_costly = any(calls(call("", *version.sides), *MOMENTS, *BINDERS))
            tries = inner + tries if is_costly else tries + inner
        is_failing = reading is None
        for each in filter(None, tries):
            if is_hopeless(each) if self.sign in ("==", "~") else has_stray(each):
                is_failing |= each is reading
                continue
            result = self._ask(each)
            if result is not None and result.verdict == "proved":
                each.premises = list(dict.fromkeys((*version.premises, *each.premises)))
                return Ruling(self.link, "proved", reading=each, result=result)
            is_failing |= each is reading and result is not None and result.verdict == "refuted"
        if is_failing:
            self.failures.append(_Failing(version, reading))
        return None

    @property
    def _closed(self) -> list[_Failing]:
        """The failures that no undefined name accounts for."""
        return [x for x in self.failures if not (x.reading and has_stray(x.reading))]

    def _query(self) -> Ruling | None:
        link = self.link
        is_supposed = link.is_given and any(
            x in link.words.lower()[-60:]
            for x in ("assum", "suppos", "satisf", " if ", "subject to", "let ")
        )
        is_defining = link.role == "naming" and link.is_given and self.sign != "~"
        if self.sign not in ("==", "~") or is_defining or (is_supposed and not link.is_in_chain):
            return None
        for failure in self._closed[:5]:
            version, reading = failure.version, failure.reading
            if (reading and reading.opaque) or sum(map(size, version.sides)) < _SMALLEST - 3 * (
                not reading
            ):
                continue
            if self._may_be_another_case(version):
                continue
            left, right = ({x for x in symbols(side) if x.letter != "I"} for side in version.sides)
            if not reading and len(left ^ right) > len(left & right):
                continue  # they speak of different things
            if repair := self._repair(failure):
                if any(self._excuse(each, repair[1]) for each in self._closed[:5]):
                    return None
                result = self._ask(reading) if reading else None
                if not reading or (
                    result is not None and result.verdict == "refuted" and result.reason == "false"
                ):
                    reason = "" if reading else "the shapes do not fit"
                    return Ruling(link, "query", reason, "", reading, result, *repair)
        return None

    def _may_be_another_case(self, version: Version) -> bool:
        """A second formula for one quantity is held to the first only if the text derives it."""
        link, knowledge = self.link, self.knowledge
        first = version.solves or next(
            (x for old, _, x in version.values if old == self.left), None
        )
        if self.sign == "~" or version.partner or not first or first.at.formula == link.at.formula:
            return False
        if set(first.labels) & set(link.cited):
            return False
        between = sum(first.at.formula < n < link.at.formula for n in knowledge.customs.displays)
        is_led = _DERIVING.search(link.words) or (not between and len(link.words.split()) < 4)
        is_slight = size(self.right) < _SMALLEST - 2
        return is_slight or not is_led or first.setting.subsection != link.setting.subsection

    def _excuse(self, failure: _Failing, repaired: Translation | None = None) -> str:
        """A comment under which the step would seem to hold."""
        reading = failure.reading
        if self.sign != "==":
            return ""
        as_numbers = self._translated(failure.version, Manner(numbers=True))
        if as_numbers and agrees(as_numbers):
            changed = [
                x
                for name, x in as_numbers.symbols.items()
                if isinstance(x, Glyph)
                and as_numbers.outlines[name] == SCALAR
                and (not reading or reading.outlines.get(name) != SCALAR)
            ]
            numbers = [
                latex(x)
                for name, x in as_numbers.symbols.items()
                if as_numbers.outlines[name] == SCALAR
            ]
            return (
                rf"{', '.join(map(latex, changed))} \in \mathbb{{R}}"
                if changed
                else f"{', '.join(numbers)} > 0"
            )
        square = {
            name: glyph
            for name, glyph in (reading.symbols if reading else {}).items()
            if reading and isinstance(glyph, Glyph) and reading.properties.get(name) == set()
            if not self.knowledge.is_transposed_elsewhere(glyph)
            or (repaired and name in repaired.properties and hypotheses.may_be_covariance(glyph))
        }
        if reading and square and agrees(reading, symmetric=frozenset(square)):
            needed = [
                x
                for name, x in square.items()
                if not agrees(reading, symmetric=frozenset(square) - {name})
            ]
            return f"symmetric({', '.join(map(latex, needed or square.values()))})"
        return ""

    def _repair(self, failure: _Failing) -> tuple[str, Translation] | None:
        version, failing = failure.version, failure.reading
        shared = {
            x
            for x in terms_of(self.left)
            if terms_of(self.left).count(x) == terms_of(self.right).count(x)
        }
        is_named = self.link.role == "naming"
        likely = {Lapse.TRANSPOSE, Lapse.ORDER}  # where the shapes do not fit
        if failing:
            likely = (
                set(Lapse)
                if version.slack
                else lapses(failing) | (likely if failing.strain else set())
            )
        offers = [
            (each, (self.left, each.whole) if is_right else (each.whole, self.right))
            for is_right, side in ((True, self.right), (False, self.left))[: 2 - is_named]
            for each in mendings(side, shared)
            if each.lapse in likely
        ]
        # Under the likeliest sorts a repair keeps them; under strained ones it may bring relief.
        manner = Manner(sorts=failing.sorts if failing and not failing.strain else {})
        blind, named = 0, symbols(self.left, self.right)
        for each, (left, right) in sorted(offers, key=lambda offer: offer[0].lapse)[:_EDITS]:
            if symbols(left, right) != named or self.is_stalled:
                continue
            reading = self._translated(replace(version, left=left, right=right), manner)
            if not reading or reading.opaque or (failing and reading.strain > failing.strain):
                continue
            trial = False if has_stray(reading) else agrees(reading)
            blind += trial is None
            if trial or (trial is None and blind <= _BLIND_TRIES):
                result = self._ask(reading)
                if result is not None and result.verdict == "proved":
                    return f"write {quoted(each.cure)} for {quoted(each.part)}", reading
            elif trial is None:
                break
        return None

    def _unsettled(self, is_new: bool) -> Ruling:
        link, knowledge = self.link, self.knowledge
        is_law = self.sign == "~"
        if link.role == "naming" and (is_law or not any(map(is_density, mentioned(self.left)))):
            near = [each for each in self._earlier() if knowledge.is_near(each)]
            if is_new or not near or link.is_given:
                return Ruling(link, "definition")
            if not self.obstacle:
                reason = f"${link.left.printed}$ does not keep its value of {near[0].spot}"
                return Ruling(link, "unchecked", f"not defined: {reason}", "ignore")
        fresh = [x for x in symbols(self.left, self.right) if knowledge.customs.is_new(x, link.at)]
        is_apart = self.failures and all(has_stray(x.reading) for x in self.failures if x.reading)
        if link.sign == "=" and link.is_given and not link.is_in_chain and fresh and is_apart:
            return Ruling(link, "definition")
        for failure in self._closed[:2]:
            if excuse := self._excuse(failure):
                return Ruling(
                    link,
                    "unchecked",
                    "not defined: it needs a further hypothesis",
                    excuse,
                    failure.reading,
                )
        blots = [x for side in (self.left, self.right) for x in parts(side) if isinstance(x, Blot)]
        readings = [failure.reading for failure in self.failures if failure.reading]
        if self.obstacle:
            return Ruling(link, "unchecked", self.obstacle)
        if not readings and not blots:
            return Ruling(
                link,
                "unchecked",
                "not read: the shapes do not fit",
                r"A \in \mathbb{R}^{n \times m}",
            )
        if opaque := (readings[0].opaque if readings else list(map(quoted, blots))):
            reason = f"{'not read' if blots else 'not defined'}: {'; '.join(opaque[:2])}"
            return Ruling(
                link, "unchecked", reason, "" if blots else f"{opaque[0].strip('$')} = ..."
            )
        left, right = (symbols(side) for side in self.failures[0].version.sides)
        loose = sorted(latex(x) for x in left ^ right if x.letter != "I")
        if loose:
            return Ruling(
                link,
                "unchecked",
                f"not defined: ${'$, $'.join(loose[:4])}$",
                f"{loose[0]} = ...",
                readings[0],
            )
        reason = "not defined: it is no identity, and no one slip makes it one"
        return Ruling(link, "unchecked", reason, f"{link.left.printed} = ...", readings[0])


def _varying(head: Node) -> tuple[Glyph, ...]:
    """What the first side of a chain is a density of, or a function of."""
    applied = [x for x in symbols(head) if x.args]
    args = (density_parts(applied[0]) or (applied[0].args,))[0] if len(applied) == 1 else ()
    return tuple(x for x in args if isinstance(x, Glyph) and not x.args)


def ask(reading: Translation) -> Result:
    return prove(
        reading.statement,
        assuming=reading.assuming,
        integers=reading.integers,
        functions=reading.functions,
        where_defined=True,
        timeout=SECONDS,
    )
