"""Which of a user's names are a claim's variables. A point is never taken for a constant."""

from ..errors import InputError
from ..language import tree
from ..language.printer import text
from ..language.tree import Node

_LETTERS = "t s x y z u v".split()
_PAIRS = [
    ("x", "y"),
    ("i", "j"),
    *((x, f"{x}_prime") for x in _LETTERS),
    *((f"{x}_{a}", f"{x}_{b}") for x in "tx" for a, b in ("12", "ij")),
]
_DISTANCES = {"r", "tau"}
_USUAL = {"point": {*_LETTERS, "tau"}, "index": set("i j k l m n t s".split())}
INDICES = ("i", "j", "l")  # in a rule's templates these are integers
_HINT = "write the kernel in t and s, x and y, x and x', i and j, or a distance r"


def kernel_points(kernel: Node, assumed: set[str]) -> tuple[str, ...]:
    """The two names that are its points, or the one that is their distance, or none."""
    names = tree.free_names(kernel)
    pairs = [pair for pair in _PAIRS if names >= set(pair)]
    if names >= {"t", "s"}:
        rivals = [pair for pair in pairs if "_" not in pair[0] and not assumed >= set(pair)]
        if rivals:
            raise InputError(
                f"`{text(kernel)}` has t and s, and also {' and '.join(rivals[0])}: which are its "
                "points? Rename the parameters, or state an assumption on each"
            )
        return "t", "s"
    others = {name for name in names if name.partition("_")[0] in ("t", "x", "y")}
    if len(pairs) == 1 and others | _marked_alike(pairs[0], names) <= set(pairs[0]):
        return pairs[0]
    distances = names & _DISTANCES
    distances = distances - assumed or distances
    if not pairs and not others and len(distances) == 1:
        return tuple(distances)
    if _is_plain_constant(kernel, names):
        return ()
    raise InputError(f"cannot tell which names of `{text(kernel)}` are its points: {_HINT}")


def _marked_alike(pair: tuple[str, str], names: set[str]) -> set[str]:
    """Beside t_1 and t_2, an s_1 shows that the marks count coordinates."""
    marks = {name.partition("_")[2] for name in pair} - {""}
    return {name for name in names if name.partition("_")[2] in marks}


def _is_plain_constant(kernel: Node, names: set[str]) -> bool:
    """A number, or a multiple of a power of one name that is not used for points or distances."""
    operations = {part.name for part in tree.walk(kernel) if isinstance(part, tree.Call)}
    is_monomial = len(names) == 1 and operations <= {"*", "^", "-"}
    return not names or (is_monomial and names.isdisjoint({*_USUAL["point"], *"dhr"}))


def look_alikes(variable: str, names: set[str]) -> set[str]:
    """The names that may be meant for a rule's variable."""
    return names & _USUAL["index" if variable in INDICES else "point"]
