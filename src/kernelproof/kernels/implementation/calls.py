"""Call a user's function or scikit-learn kernel at a point that is given by the formula's names."""

import copy
import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...errors import InputError
from .points import Inputs, Signature

Code = Callable[[Inputs], Any]
DISTANCE = "r"
_PAIRING = 'Give the code\'s name for it, as in names={"l": "length_scale"}'


@dataclass(frozen=True)
class Routine:
    """Code that should compute the formula, or its derivative in the name `varied`."""

    what: str
    code: Code
    varied: str = ""
    logarithmic: bool = False  # the derivative is in the logarithm of that name


def is_scikit_learn(function: object) -> bool:
    return hasattr(function, "hyperparameters") and hasattr(function, "set_params")


def plain_code(
    function: Callable[..., Any], domain: Signature, names: Mapping[str, str], trial: Inputs
) -> Code:
    """Parameters go by name. The function's first other arguments are the two points."""
    signature = _signature(function)
    keywords = {name: names.get(name, name) for name in domain.parameters}
    is_open = any(each.kind is each.VAR_KEYWORD for each in signature.parameters.values())
    free = [name for name in signature.parameters if name not in keywords.values()]
    if not is_open and (missing := set(keywords.values()) - set(signature.parameters)):
        raise InputError(f"the code has no argument `{min(missing)}`, only {signature}. {_PAIRING}")
    own = [names.get(name, name) for name in domain.first + domain.second]
    slots = own if set(own) <= set(free) else free[:2]  # `def k(s, t)` is taken at its word
    size, distance = len(domain.first), names.get(DISTANCE, DISTANCE)
    takes_distance = size == 1 and DISTANCE not in keywords and distance in signature.parameters

    def shaped(shape: tuple[int, ...]) -> Code:
        def code(point: Inputs) -> Any:
            x, y = (np.reshape(each, shape)[()] for each in _points(domain, point))
            given: dict[str, Any] = dict(zip(slots, (x, y), strict=False))
            if takes_distance:
                given = {distance: np.abs(x - y)}
            given |= {keyword: point[name] for name, keyword in keywords.items()}
            alone = (p.name for p in signature.parameters.values() if p.kind is p.POSITIONAL_ONLY)
            leading = [given.pop(name) for name in alone if name in given]
            return np.asarray(function(*leading, **given)).item()

        return code

    # Code takes numbers, or vectors, or a row for each point.
    failures = []
    for shape in [()] * (size == 1) + [(size,), (1, size)]:
        try:
            complex(shaped(shape)(trial))
        except Exception as error:
            failures.append(f"{type(error).__name__}: {error}")
        else:
            return shaped(shape)
    raise InputError(f"the code gives no number at {trial}: {failures[0]}")


def scikit_learn_routines(
    kernel: Any, domain: Signature, names: Mapping[str, str]
) -> list[Routine]:
    """A kernel computes k(X) and k(X, Y) by different paths, and gradients in log-parameters."""
    keywords = _hyperparameters(kernel, domain, names)
    free = [each for each in kernel.hyperparameters if not each.fixed]
    if any(each.n_elements > 1 for each in kernel.hyperparameters):
        raise InputError("a kernel with one length scale for each dimension cannot be checked")
    columns = {each.name: column for column, each in enumerate(free)}
    kernel = copy.deepcopy(kernel)

    def at(point: Inputs) -> Any:
        return kernel.set_params(**{keyword: point[name] for name, keyword in keywords.items()})

    def slope(column: int) -> Code:
        return lambda p: at(p)(_points(domain, p), eval_gradient=True)[1][0, 1, column]

    return [
        Routine("k(X)", lambda p: at(p)(_points(domain, p))[0, 1]),
        Routine("k(X, Y)", lambda p: at(p)(*_points(domain, p)[:, None])[0, 0]),
        *(
            Routine(f"the gradient in log({name})", slope(columns[keyword]), name, True)
            for name, keyword in keywords.items()
            if keyword in columns
        ),
    ]


def _hyperparameters(kernel: Any, domain: Signature, names: Mapping[str, str]) -> dict[str, str]:
    """The kernel's name for each parameter: as given, or the same, or the only one left."""
    known = list(kernel.get_params())
    keywords = {}
    for name in domain.parameters:
        wanted = names.get(name, name)
        matches = [each for each in known if each == wanted or each.endswith(f"__{wanted}")]
        if len(matches) == 1:
            keywords[name] = matches[0]
    unpaired = [name for name in domain.parameters if name not in keywords]
    spare = [each.name for each in kernel.hyperparameters if each.name not in keywords.values()]
    if len(unpaired) == len(spare) == 1 and unpaired[0] not in names:
        keywords[unpaired[0]] = spare[0]
    elif unpaired:
        raise InputError(
            f"which hyperparameter is `{unpaired[0]}`? Those left are {spare}. {_PAIRING}"
        )
    return keywords


def _points(domain: Signature, point: Inputs) -> Any:
    return np.array([[point[name] for name in each] for each in (domain.first, domain.second)])


def _signature(function: Callable[..., Any]) -> inspect.Signature:
    try:
        return inspect.signature(function)
    except (TypeError, ValueError):
        raise InputError(
            f"cannot tell the arguments of {function!r}: give a Python function or a lambda"
        ) from None
