"""Lists of conditions as people write them: `t, s >= 0`, `i in Z`, `t[i] > 0 for all i`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from . import syntax
from .syntax import Bracketed, Keyword, Member, Place, Subscript, Whole, plain_name
from .tree import INFINITY, Binder, Call, ForAll, Logic, Node, Number, Relation, call, number, walk

_ONE_CLAIM = "give one claim: only conditions such as `t >= 0` can follow it after a comma"
_RISING = ("<", "<=")
# Whether each set holds integers only, and how its members compare with 0.
_SETS: dict[str, tuple[bool, syntax.Operator | None]] = {
    **dict.fromkeys(("R", "Reals"), (False, None)),
    **dict.fromkeys(("Z", "Integers"), (True, None)),
    "N_0": (True, ">="),
}


def conditions(clauses: Sequence[Node], place: Place) -> list[Node]:
    """One condition for each that the clauses state."""
    return hypotheses(clauses, place)[0]


def hypotheses(clauses: Sequence[Node], place: Place) -> tuple[list[Node], set[str]]:
    """The conditions, and the names whose range follows a comma, as in `for all i, i >= 1`."""
    done: list[Node] = []
    loose: set[str] = set()
    rest = list(_with_implied_quantifiers(clauses))
    while rest:
        done += _shared(_until_keyword(rest), place)
        if rest:
            loose |= _quantify(done, rest)
    return done, loose


def _with_implied_quantifiers(clauses: Sequence[Node]) -> Iterator[Node]:
    """`t_i > 0, i = 1, ..., n` speaks of every such i."""
    for before, clause in zip((None, *clauses), clauses, strict=False):
        ranged = isinstance(clause, Member) and getattr(clause.domain, "brackets", "") == "range"
        if ranged and before and _arguments(before).intersection(_quantified(clause)):
            assert isinstance(clause, Member)
            yield Keyword(clause.place, "for all")
        yield syntax.ungrouped(clause)


def with_conditions(clauses: Sequence[Node], place: Place) -> tuple[Node, list[Node]]:
    """A claim or a definition, and the conditions that trail it."""
    head, *rest = clauses[0], *map(syntax.ungrouped, clauses[1:])
    listed = _until_keyword(rest)
    _check_commas([head, *listed] if listed else [], place)
    if not all(plain_name(clause) or _is_restriction(clause) for clause in listed):
        place.refuse(_ONE_CLAIM)
    ranges = _shared(listed, place)
    while rest:
        del rest[0]
        section = _until_keyword(rest)
        if not section:
            place.refuse("a condition is missing")
        while section and plain_name(section[-1]):
            section.pop()  # a claim is made for all values in any case
        # `A for t < s, B for t > s` is two claims; so is `A for t < s and B for t > s`.
        later = [part for clause in section for part in _parts(clause)][1:]
        if rest and not all(plain_name(part) or _is_restriction(part) for part in later):
            place.refuse(_ONE_CLAIM)
        ranges += _shared(section, place)
    return head, [part for clause in ranges for part in _parts(clause)]


def _parts(clause: Node) -> tuple[Node, ...]:
    return clause.args if isinstance(clause, Logic) and clause.name == "And" else (clause,)


def membership(member: Member) -> list[Node]:
    subject, domain = member.subject, member.domain
    if (name := plain_name(domain)) in _SETS:
        whole, sign = _SETS[name]
        declared: list[Node] = [Whole(member.place, subject)] if whole else []
        return declared + ([Relation(sign, subject, number(0))] if sign else [])
    match domain:
        case Bracketed(brackets="range", items=[lower, upper]):
            interval = Bracketed(domain.place, "[]", (lower, upper))
            return [Whole(member.place, subject), *membership(replace(member, domain=interval))]
        case Bracketed(brackets="without", items=[larger, Bracketed(items=points)]):
            apart = [Relation("!=", subject, point) for point in points]
            return [*membership(replace(member, domain=larger)), *apart]
        case Bracketed(brackets="{}"):
            return [Logic("Or", tuple(Relation("==", subject, item) for item in domain.items))]
        case Bracketed(items=[lower, upper]):
            ends = [
                Relation("<=" if domain.brackets[0] == "[" else "<", lower, subject),
                Relation("<=" if domain.brackets[1] == "]" else "<", subject, upper),
            ]
            return [end for end in ends if not _infinite(end.left) and not _infinite(end.right)]
    if name == "N":
        return [syntax.Natural(member.place, subject)]
    member.place.refuse("after `in` write an interval such as [0, 1), Z or R")


def check_naturals(stated: Sequence[Node]) -> None:
    """`n in N` is clear only beside a bound such as `n >= 1`."""
    bounded = set()
    for link in (link for each in stated for part in _parts(each) for link in links(part)):
        match link:
            case Relation("<" | "<=", Number(), name) | Relation(">" | ">=", name, Number()):
                bounded.add(plain_name(name))
    for part in stated:
        if isinstance(part, syntax.Natural) and plain_name(part.subject) not in bounded:
            part.place.refuse(
                "authors differ on whether 0 is in this set: add `n >= 0` or `n >= 1`"
            )


def links(clause: Node) -> tuple[Node, ...]:
    return clause.args if isinstance(clause, Logic) and clause.name == "Chain" else (clause,)


def _infinite(node: Node) -> bool:
    return plain_name(node) == "oo" or node in (INFINITY, call("-", INFINITY))


def _until_keyword(rest: list[Node]) -> list[Node]:
    taken = list(takewhile(lambda clause: not isinstance(clause, Keyword), rest))
    del rest[: len(taken)]
    return taken


def _sides(clause: Node) -> list[Node]:
    match clause:
        case Relation():
            return [clause.left, clause.right]
        case Logic(name="Chain"):
            return [_sides(clause.args[0])[0], *(_sides(link)[1] for link in clause.args)]
        case Member():
            return [clause.subject]
    return [clause]


def _is_restriction(clause: Node) -> bool:
    """Membership, or an inequality with no power or function in it: hardly a second claim."""
    if isinstance(clause, Logic) and clause.name in ("And", "Or", "Chain"):
        return all(map(_is_restriction, clause.args))
    plain = not any(
        isinstance(part, syntax.Apply | Binder) or (isinstance(part, Call) and part.name == "^")
        for part in walk(clause)
    )
    inequality = isinstance(clause, Relation) and clause.operator != "=="
    return isinstance(clause, Member | Whole) or (inequality and plain)


def substance(clause: Node) -> tuple[bool, bool]:
    """How much the clause looks like a claim: `t > 0` least, then `t + s > 0`, then `t^2 > 0`."""
    named = all(plain_name(side) or isinstance(side, Number | Keyword) for side in _sides(clause))
    bound = named and not _arguments(clause)
    return not bound, not bound and not _is_restriction(clause)


def _is_subject(node: Node) -> bool:
    return bool(plain_name(node)) and plain_name(node) not in ("True", "False")


def _shared(clauses: list[Node], place: Place) -> list[Node]:
    """One condition for each name of a list. An `and` ends a list: `a > 0 and t, s >= 0`."""
    _check_commas(clauses, place)
    if not any(_is_subject(part) for clause in clauses for part in _parts(clause)):
        return _distributed(clauses, place)
    runs: list[list[Node]] = [[]]
    for first, *others in map(_parts, clauses):
        runs[-1].append(first)
        runs += [[part] for part in others]
    return [condition for run in runs for condition in _distributed(run, place)]


def _check_commas(clauses: Sequence[Node], place: Place) -> None:
    if any(isinstance(clause, Number) for clause in clauses):
        place.refuse("a number stands alone beside a comma: write 1.5 with a point, 1000 with none")


def _distributed(clauses: list[Node], place: Place) -> list[Node]:
    """Give `t, s >= 0` and `0 < t, s < 1` one condition for each name."""
    done: list[Node] = []
    waiting: list[Node] = []
    previous: Node | None = None
    for clause in clauses:
        if _is_subject(clause) or isinstance(clause, Subscript):
            waiting.append(clause)
            continue
        match previous, clause:
            case Relation(low, Number() as lower, first), Relation(high, last, upper) if (
                low in _RISING
                and high in _RISING
                and _is_subject(first)
                and _is_subject(last)
                and first not in (last, upper)
            ):
                if not isinstance(upper, Number) and getattr(last, "latex", False) is False:
                    place.refuse(
                        "this may be one range for both names, or two conditions: split it"
                    )
                done.pop()
                done += [
                    syntax.chain([lower, x, upper], [low, high]) for x in (first, *waiting, last)
                ]
            case _, Member():
                for subject in (*waiting, clause.subject):
                    done += membership(replace(clause, subject=subject))
            case _, Relation() if _is_subject(clause.left) or isinstance(clause.left, Subscript):
                done += [replace(clause, left=subject) for subject in (*waiting, clause.left)]
            case _, Logic("Chain", [Relation() as link, *_]) if _is_subject(link.left):
                done += [*(replace(link, left=subject) for subject in waiting), clause]
            case _:
                done += [*waiting, clause]
        previous = clause if done[-1:] == [clause] and not waiting else None
        waiting = []
    return done + waiting


def _arguments(node: Node) -> set[str]:
    """The names inside indices, and inside the brackets after a name."""
    inner: list[Node] = []
    for part in walk(node):
        inner += part.indices if isinstance(part, Subscript) else ()
        inner += part.args if isinstance(part, syntax.Apply) else ()
    return _words(*inner)


def _words(*nodes: Node) -> set[str]:
    return {word.name for node in nodes for word in walk(node) if isinstance(word, syntax.Word)}


def _quantified(clause: Node) -> Iterator[str]:
    """The names that `i`, `i >= 1`, `1 <= i` or `1 <= i < j <= n` speaks of."""
    sides = _sides(clause)
    named = [name for side in (sides[1:-1] or sides) if (name := plain_name(side))]
    return iter(named if len(sides) > 2 else named[:1])


def _quantify(done: list[Node], rest: list[Node]) -> set[str]:
    """Apply the `for all` that opens `rest` to the conditions before it that it concerns.

    Returns the variables that are named again after a comma.
    """
    keyword = rest.pop(0)
    assert isinstance(keyword, Keyword)
    if keyword.word != "for all" or not done or not rest:
        keyword.place.refuse("write a hypothesis as `t[i] > 0 for all i`")
    used = _arguments(done[-1])
    section: list[Node] = []
    joined: list[Node] = []  # by `and`, which like `with` goes on with the range
    while rest and not joined and not isinstance(rest[0], Keyword):
        if section and not used.intersection(_quantified(_parts(rest[0])[0])):
            break
        first, *others = _parts(rest.pop(0))
        section += [first, *filter(plain_name, others)]
        joined = [part for part in others if not plain_name(part)]
    named = Counter(name for clause in section for name in _quantified(clause))
    variables = list(named)
    if not variables or not syntax.spelt(done[-1]).issuperset(variables):
        keyword.place.refuse("after `for all`, name a variable of the hypothesis")
    ranges = [part for part in _shared(section, keyword.place) if not plain_name(part)]
    if unclear := sorted((_words(*ranges, *joined) & used) - set(variables)):
        keyword.place.refuse(
            f"is `{unclear[0]}` fixed? List the variables first, as in `for all i, j with i < j`"
        )
    further = _shared(joined, keyword.place) + _guards(rest, variables, keyword.place)
    ranges += [part for part in further if _words(part).intersection(variables)]
    check_naturals(ranges)
    whole = {plain_name(part.subject) for part in ranges if isinstance(part, Whole)}
    ranges = [part for part in ranges if not isinstance(part, Whole)]
    for position, body in enumerate(done):
        concerned = not isinstance(body, ForAll) and _arguments(body).intersection(variables)
        if concerned or position == len(done) - 1:
            body = Logic("Implies", (syntax.conjunction(ranges), body)) if ranges else body
            for variable in reversed(variables):
                body = ForAll(body, variable, variable in whole)
            done[position] = body
    done += [part for part in further if _words(part).isdisjoint(variables)]
    return {name for name in variables if named[name] > 1}


def _guards(rest: list[Node], variables: list[str], place: Place) -> list[Node]:
    """The conditions after `with`, up to a hypothesis that has a `for all` of its own."""
    if not rest or getattr(rest[0], "word", "") != "with":
        if rest and (bare := _words(rest[0]) - _arguments(rest[0])).intersection(variables):
            place.refuse(
                f"does the next condition restrict `{min(bare.intersection(variables))}`? "
                "If so, put `with` before it; if not, give it as an assumption of its own"
            )
        return []
    del rest[0]
    listed = _until_keyword(rest)
    if rest and getattr(rest[0], "word", "") == "for all":
        listed = [part for clause in listed for part in _parts(clause)]
        end = next((k for k, part in enumerate(listed) if k and _arguments(part)), len(listed))
        listed, rest[:0] = listed[:end], listed[end:]
    return [part for clause in _shared(listed, place) for part in _parts(clause)]
