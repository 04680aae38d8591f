"""That a matrix is symmetric and positive: as a sum of congruences of matrices that are."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, islice

from ...language.linear.sizes import UNIT, Size
from ...language.tree import Node
from ...symbolic import Undefined, spend
from . import blocks, determinants, ideal, inverses, ratios, scalars
from .algebra import Algebra, Positivity, rotations
from .ratios import HALF, UNITY, Ratio
from .words import WordSum, identity, rank

UNKNOWN, WEAK, STRICT = Positivity
MAX_DEPTH = 4
# A matrix, and what it must be for the one before it to be as wanted.
Leftover = tuple[WordSum, Positivity]


def assume(algebra: Algebra, matrix: WordSum, known: Positivity) -> None:
    if matrix.is_number:
        scalars.learn(algebra, matrix.number, ">" if known == STRICT else ">=")
        return
    if (
        not matrix.terms
        or _of_terms(algebra, matrix) >= known
        or algebra.made.get(("assumed", matrix.key), UNKNOWN) >= known
    ):
        return
    algebra.made["assumed", matrix.key] = known
    algebra.assume(matrix - algebra.transposed(matrix), "a definite matrix is symmetric")
    algebra.definites.append((matrix, lambda: known))
    if known == STRICT:
        inverses.assume_invertible(algebra, matrix)
    if (
        matrix.terms == {matrix.lead: UNITY}
        and len(word := matrix.lead) == 1
        and word == algebra.mirrored(word)
    ):
        algebra.letters[word].positivity = known
    grid = blocks.grid_of(algebra, matrix) if any(matrix.terms) else None
    for pivot in range(len(grid)) if grid else ():
        a, b, c, e = blocks.halves(algebra, grid or [], pivot)
        algebra.assume(algebra.transposed(b) - c, "a definite matrix is symmetric")
        assume(algebra, a, known)
        if len(grid or []) == 2 and (first := inverses.if_invertible(algebra, a)):
            assume(algebra, e - algebra.product(c, first, b), known)


def require(algebra: Algebra, matrix: WordSum, wanted: Positivity, culprit: Node) -> None:
    """For the culprit to exist."""
    kind = "positive definite" if wanted == STRICT else "positive semidefinite"
    if algebra.is_assuming:
        assume(algebra, matrix, wanted)
    elif not shows(algebra, matrix, wanted):
        if _is_closed(algebra, matrix) and lacks(algebra, matrix, wanted):
            raise Undefined(f"the matrix is not {kind}", culprit)
        raise scalars.Unshown(culprit, f"the matrix may not be {kind}")
    if wanted == STRICT and not matrix.is_number:
        inverses.assume_invertible(algebra, matrix)
        algebra.made["definite", matrix.key] = STRICT
    elif wanted == STRICT:
        scalars.learn(algebra, matrix.number, ">")


def shows(algebra: Algebra, matrix: WordSum, wanted: Positivity) -> bool:
    """By every means, for a number too."""
    if not _is_closed(algebra, matrix):
        return _is(algebra, matrix, wanted)
    operator = ">" if wanted == STRICT else ">="
    is_symmetric = ideal.vanishes(algebra, matrix - algebra.transposed(matrix))
    return is_symmetric and all(
        scalars.holds(algebra, x, operator) for x in _minors(algebra, matrix, wanted)
    )


def lacks(algebra: Algebra, matrix: WordSum, wanted: Positivity) -> bool:
    """Whether the quadratic form of a matrix of numbers fails. To be unsymmetric is not enough."""
    even, operator = (
        (matrix + algebra.transposed(matrix)).scaled(HALF),
        "<=" if wanted == STRICT else "<",
    )
    return _is_closed(algebra, matrix) and any(
        scalars.holds(algebra, x, operator) for x in _minors(algebra, even, wanted)
    )


def _is_closed(algebra: Algebra, matrix: WordSum) -> bool:
    return blocks.is_explicit(algebra, matrix) and not algebra.names(algebra.written(matrix))


def _minors(algebra: Algebra, matrix: WordSum, wanted: Positivity) -> Iterator[Ratio]:
    """Sylvester's criterion: the leading ones for a definite matrix, and else all the principal."""
    rows = blocks.entries(algebra, matrix) or []
    for size in range(1, len(rows) + 1):
        for kept in islice(combinations(range(len(rows)), size), 1 if wanted == STRICT else None):
            yield determinants.of_numbers([[rows[i][j].number for j in kept] for i in kept])


def level(algebra: Algebra, matrix: WordSum) -> Positivity:
    return next((each for each in (STRICT, WEAK) if has(algebra, matrix, each)), UNKNOWN)


def has(algebra: Algebra, matrix: WordSum, wanted: Positivity, depth: int = MAX_DEPTH) -> bool:
    if matrix.rows != matrix.columns:
        return False
    if _of_terms(algebra, matrix) >= wanted:
        return True
    # A failure may be due to a hypothesis that has not been read yet, or to lack of depth.
    failed = "not definite", matrix.key, wanted, len(algebra.definites), len(algebra.invertibles)
    if algebra.made.get(("definite", matrix.key), UNKNOWN) >= wanted:
        return True
    if algebra.made.get(failed, 0) >= depth:
        return False
    algebra.made[failed] = depth  # this also stops a circle
    spend(4)
    if wanted == STRICT and matrix.terms and inverses.is_listed(algebra, matrix):
        is_shown = has(algebra, matrix, WEAK, depth)
    else:
        ways = _reductions(algebra, matrix, wanted)
        is_shown = any(has(algebra, *way, depth - 1) for way in ways)
    if is_shown:
        algebra.made["definite", matrix.key] = wanted
    return is_shown


def of_number(algebra: Algebra, value: Ratio, wanted: Positivity) -> bool:
    """As the trace of a positive matrix. If that is 1 by 1, its quadratic forms are words again."""
    if scalars.positivity(algebra, value) >= wanted:
        return True
    slopes = {k: value.slope(k) for k in sorted(value.atoms) if algebra.atoms[k].kind == "trace"}
    if not slopes or any(not slope.atoms.isdisjoint(slopes) for slope in slopes.values()):
        return False
    rest = value - sum((slope * ratios.atom(k) for k, slope in slopes.items()), ratios.NOUGHT)
    forms = [_by_size(algebra, algebra.atoms[k].of) for k in slopes]
    for size in (size for size in forms[0] if all(size in each for each in forms)):
        halves = [
            (each[size], slope * HALF) for each, slope in zip(forms, slopes.values(), strict=True)
        ]
        terms = [*halves, *((algebra.mirrored(word), half) for word, half in halves)]
        if has(
            algebra, identity(size).with_terms([("", rest / algebra.size(size)), *terms]), wanted
        ):
            return True
    return False


def _by_size(algebra: Algebra, word: str) -> dict[Size, str]:
    """A rotation of each size; one that is its own transpose, if there is one."""
    forms = sorted(rotations(word), key=lambda form: form == algebra.mirrored(form))
    return {algebra.letters[form[0]].rows: form for form in forms}


def of_word(algebra: Algebra, word: str) -> Positivity:
    """Of X' S X, where S is one letter or none."""
    if word != algebra.mirrored(word):
        return UNKNOWN
    half = len(word) // 2
    middle = _of_letter(algebra, word[half]) if len(word) % 2 else STRICT
    return min(middle, STRICT if _is_injective(algebra, word[len(word) - half :]) else WEAK)


def _of_letter(algebra: Algebra, word: str) -> Positivity:
    letter = algebra.letters[word]
    match letter.kind:
        case "inverse":
            return STRICT if has(algebra, letter.of, WEAK) else UNKNOWN
        case "exponential":
            return STRICT
        case "root":
            return STRICT if has(algebra, letter.of, STRICT) else WEAK
        case "lifted":
            return of_word(algebra, letter.of[1])
    return STRICT if letter.positivity and _is_injective(algebra, word) else letter.positivity


def _is_injective(algebra: Algebra, word: str) -> bool:
    def is_full(part: str) -> bool:
        gram = algebra.word(algebra.mirrored(part) + part)
        if gram.is_number:
            return (
                any(x == gram.number and op in (">", "!=") for x, op in algebra.facts)
                or gram.number == UNITY
            )
        return not any(gram.terms) or inverses.is_listed(algebra, gram)

    def is_regular(letter: str) -> bool:
        found = algebra.letters[letter]
        if found.kind == "lifted":
            return is_regular(found.of[1])
        return (
            bool(found.inverse)
            or inverses.is_listed(algebra, algebra.untidied(letter))
            or is_full(letter)
        )

    return all(map(is_regular, word)) or is_full(word)


def _of_terms(algebra: Algebra, matrix: WordSum) -> Positivity:
    found = [WEAK]
    for word, count in matrix.terms.items():
        if not (own := of_word(algebra, word)) or not (sign := _of_coefficient(algebra, count)):
            return UNKNOWN
        found.append(min(own, sign))
    return max(found)


def _of_coefficient(algebra: Algebra, count: Ratio) -> Positivity:
    if (found := scalars.positivity(algebra, count)) or scalars.positivity(algebra, -count):
        return found
    if any(
        algebra.atoms[k].kind != "plain"
        for k in scalars.deep_atoms(algebra, count)
        if algebra.atoms[k].kind != "function"
    ):
        return UNKNOWN
    signs = ((STRICT, ">"), (WEAK, ">="))
    return next(
        (each for each, operator in signs if scalars.holds(algebra, count, operator)), UNKNOWN
    )


def _after(wanted: Positivity, removed: Positivity) -> Positivity:
    """What the rest must be, once a part that is itself positive has been taken away."""
    return WEAK if removed == STRICT else wanted


def _reductions(algebra: Algebra, matrix: WordSum, wanted: Positivity) -> Iterator[Leftover]:
    yield from _less_known(algebra, matrix, wanted)
    if not matrix.terms:
        return
    if grid := blocks.grid_of(algebra, matrix):
        yield from _by_blocks(algebra, grid, wanted)
        return
    yield from _without_outer_factor(algebra, matrix, wanted)
    if algebra.transposed(matrix).key == matrix.key:
        yield from _less_square(algebra, matrix, wanted)
        yield from _complement(algebra, matrix, wanted)
        yield from _as_block(algebra, matrix, wanted)
    if not matrix.is_number and (short := ideal.reduced(algebra, matrix)).key != matrix.key:
        yield short, wanted
    for letter in dict.fromkeys(x for word in matrix.terms for x in word[:1] + word[-1:]):
        if algebra.letters[letter].kind == "inverse":  # a congruence that clears it
            whole = algebra.letters[letter].of
            cleared = algebra.product(algebra.transposed(whole), matrix, whole)
            yield ideal.reduced(algebra, cleared), wanted


def _less_known(algebra: Algebra, matrix: WordSum, wanted: Positivity) -> Iterator[Leftover]:
    """Take away a multiple of a matrix that is known to be positive."""
    for known, positivity in reversed(algebra.definites):
        shared = [word for word in known.terms if word in matrix.terms]
        if known.shape == matrix.shape and shared:
            word = max(shared, key=rank)
            if scalars.is_nonzero(algebra, known.terms[word]):
                share = matrix.terms[word] / known.terms[word]
                if (sign := _of_coefficient(algebra, share)) and (own := positivity()):
                    yield matrix - known.scaled(share), _after(wanted, min(sign, own))


def _by_blocks(algebra: Algebra, grid: blocks.BlockRows, wanted: Positivity) -> Iterator[Leftover]:
    for pivot in range(len(grid)):
        a, b, c, e = blocks.halves(algebra, grid, pivot)
        if not ideal.vanishes(algebra, algebra.transposed(b) - c, effort=1):
            return
        if not b.terms and _is(algebra, a, wanted):
            yield _as_words(algebra, e, wanted)
            return
        if wanted == WEAK and (x := _quotient(algebra, a, b)) and _is(algebra, a, WEAK):
            yield _as_words(algebra, e - algebra.product(algebra.transposed(x), b), wanted)
            return
        if _is(algebra, a, STRICT) and (first := inverses.if_invertible(algebra, a)):
            algebra.cite("Definiteness by a Schur complement")
            yield _as_words(algebra, e - algebra.product(c, first, b), wanted)
            return


def _quotient(algebra: Algebra, a: WordSum, b: WordSum) -> WordSum | None:
    """X with b = a X, if a is one word with which each of b's begins."""
    if a.is_number or a.terms != {a.lead if a.terms else "": UNITY}:
        return None
    if not all(word.startswith(a.lead) for word in b.terms):
        return None
    return b.with_terms((word[len(a.lead) :], count) for word, count in b.terms.items())


def _is(algebra: Algebra, matrix: WordSum, wanted: Positivity) -> bool:
    if not matrix.is_number:
        return has(algebra, matrix, wanted)
    operator = ">" if wanted == STRICT else ">="
    return of_number(algebra, matrix.number, wanted) or scalars.holds(
        algebra, matrix.number, operator
    )


def _as_words(algebra: Algebra, matrix: WordSum, wanted: Positivity) -> Leftover:
    """A number that is as wanted is replaced by 1."""
    return identity(UNIT) if matrix.is_number and _is(algebra, matrix, wanted) else matrix, wanted


def _without_outer_factor(
    algebra: Algebra, matrix: WordSum, wanted: Positivity
) -> Iterator[Leftover]:
    """X' M X is positive if M is."""
    words = list(matrix.terms)
    first, last = min(forms := [*words, *map(algebra.mirrored, words)]), max(forms)
    shared = max(k for k in range(min(map(len, words)) // 2 + 1) if first[:k] == last[:k])
    left = first[:shared]
    if left and (wanted == WEAK or _is_injective(algebra, algebra.mirrored(left))):
        inner = ((word[len(left) : -len(left)], count) for word, count in matrix.terms.items())
        yield identity(algebra.letters[left[-1]].columns).with_terms(inner), wanted


def _less_square(algebra: Algebra, matrix: WordSum, wanted: Positivity) -> Iterator[Leftover]:
    """Complete a term c X' S X to c (X + Y)' S (X + Y), and take that away."""
    for word in sorted(matrix.terms, key=rank, reverse=True):
        count, half = matrix.terms[word], len(word) // 2
        if not word or not of_word(algebra, word) or _of_coefficient(algebra, count) != STRICT:
            continue
        left, middle = word[:half], word[half : len(word) - half]
        size = algebra.letters[word[half]].rows
        weight = algebra.untidied(middle) if middle else identity(size)
        undoing = (
            inverses.if_invertible(algebra, weight) if of_word(algebra, middle) == STRICT else None
        )
        factor = WordSum(size, matrix.columns, {word[len(word) - half :]: UNITY})
        for other, share in matrix.terms.items():
            if (
                other == word
                or not other.startswith(left)
                or (other and other == algebra.mirrored(other))
            ):
                continue
            rest = WordSum(size, matrix.columns, {other[half:]: share / count})
            if other[half:].startswith(middle):
                factor += rest.with_terms([(other[half + len(middle) :], share / count)])
            elif undoing:
                factor += algebra.concatenated(undoing, rest.scaled(UNITY if other else HALF))
        if len(factor.terms) > 1:
            square = algebra.concatenated(
                algebra.concatenated(algebra.transposed(factor), weight), factor
            )
            yield _uncancelled(algebra, matrix - square.scaled(count)), wanted


def _uncancelled(algebra: Algebra, matrix: WordSum) -> WordSum:
    """Shortened, with its quadratic forms still as words."""
    return ideal.remainder(algebra, matrix) if matrix.is_number else ideal.reduced(algebra, matrix)


def _complement(algebra: Algebra, matrix: WordSum, wanted: Positivity) -> Iterator[Leftover]:
    """R - c R Y' inv(N) Y R is positive if R and N/c - Y R Y' are, as Schur complements."""
    for word, count in matrix.terms.items():
        half = len(word) // 2
        if (
            not len(word) % 2
            or not of_word(algebra, word)
            or _of_coefficient(algebra, -count) != STRICT
        ):
            continue
        rest, outer = matrix - matrix.with_terms([(word, count)]), word[half + 1 :]
        middle = algebra.untidied(word[half])
        if not rest.terms or rest.is_number or of_word(algebra, word[half]) != STRICT:
            continue
        whole = inverses.if_invertible(algebra, middle)
        x = WordSum(middle.rows, matrix.columns, {outer: UNITY})
        if not whole or not has(algebra, rest, wanted, 2):
            continue
        if (
            len(rest.terms) == 1
            and outer.endswith(rest.lead)
            and scalars.is_nonzero(algebra, rest.terms[rest.lead])
        ):
            y = x.with_terms(
                [(outer[: len(outer) - len(rest.lead)], UNITY / rest.terms[rest.lead])]
            )
        elif undoing := inverses.if_invertible(algebra, rest):
            y = algebra.product(x, undoing)
        else:
            continue
        algebra.cite("Definiteness by a Schur complement")
        taken = algebra.product(y, algebra.transposed(x))
        yield _uncancelled(algebra, whole.scaled(-UNITY / count) - taken), wanted


def _as_block(algebra: Algebra, matrix: WordSum, wanted: Positivity) -> Iterator[Leftover]:
    """R - c X' inv(N) X is positive if [[N/c, X], [X', R]] is, of which a hypothesis may speak."""
    if not any(
        blocks.grid_of(algebra, known) for known, _ in algebra.definites if any(known.terms)
    ):
        return
    for word, count in matrix.terms.items():
        half = len(word) // 2
        is_form = (
            len(word) % 2
            and half
            and of_word(algebra, word)
            and of_word(algebra, word[half]) == STRICT
        )
        if is_form and _of_coefficient(algebra, -count) == STRICT:
            if not (whole := inverses.if_invertible(algebra, algebra.untidied(word[half]))):
                continue
            x, rest = (
                algebra.untidied(word[half + 1 :]),
                matrix - matrix.with_terms([(word, count)]),
            )
            grid = [
                [whole.scaled(-UNITY / count), x],
                [algebra.transposed(x), algebra.tidied(rest)],
            ]
            algebra.cite("Definiteness by a Schur complement")
            yield blocks.assembled(algebra, grid), wanted
            yield blocks.assembled(algebra, [row[::-1] for row in grid[::-1]]), wanted
