"""Integration by parts, which makes an oscillating tail fall faster."""

from sympy import Add, Expr, Mul, Symbol

from ..algebra.atoms import BesselJ, Cos, Sin
from ..algebra.collecting import separated
from ..algebra.normal import normal
from ..algebra.values import depends, derivative


def is_oscillating(atom: Expr, x: Symbol) -> bool:
    fixed = not any(depends(order, x) for order in atom.args[:-1])
    return isinstance(atom, Sin | Cos | BesselJ) and depends(atom, x) and fixed


def near_antiderivative(f: Expr, x: Symbol, rounds: int) -> Expr:
    """A proposal F, for which f - F' may fall faster than f. It divides by each phase's slope."""
    found = Add()
    for _ in range(rounds):
        steps = []
        for monomial, coefficient in separated(normal(f), x, waves=True).items():
            match [part for part in Mul.make_args(monomial) if is_oscillating(part, x)]:
                case [wave]:
                    *order, y = wave.args
                    rising = BesselJ(order[0] + 1, y) if order else -wave.slope(0)
                    steps.append(coefficient * monomial / wave * rising / derivative(y, x))
        found, f = found + Add(*steps), f - derivative(Add(*steps), x)
    return normal(found)
