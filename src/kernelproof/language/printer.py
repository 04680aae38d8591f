"""A tree as text that reads back with the same meaning."""

from dataclasses import dataclass
from enum import IntEnum

from . import tree
from .syntax import NamedTerm
from .tree import Call, Derivative, ForAll, Logic, Named, Node, Number, Relation, Symbol, Unknown


class Tightness(IntEnum):
    """How tightly a formula holds together."""

    FOR_ALL, IFF, IMPLIES, OR, AND, NOT, RELATION, SUM, PRODUCT, SIGNED, POWER, ATOM = range(12)


Printed = tuple[str, Tightness]
CONNECTIVES = {
    "Iff": Tightness.IFF,
    "Implies": Tightness.IMPLIES,
    "Or": Tightness.OR,
    "And": Tightness.AND,
}


def text(node: Node) -> str:
    return _Printer("gamma" in tree.free_names(node)).printed(node)[0]


def spelt_out(value: Number) -> Node:
    """A number as signs and quotients of natural numbers."""
    if value.value < 0:
        return tree.call("-", spelt_out(Number(-value.value)))
    top, bottom = value.value.as_integer_ratio()
    return value if bottom == 1 else tree.call("/", tree.number(top), tree.number(bottom))


def without_sign(node: Node) -> tuple[bool, Node]:
    """Whether a term opens with a minus sign, and the term without it."""
    match node:
        case Number(value) if value < 0:
            return True, Number(-value)
        case Call("-", [inner]):
            return True, inner
        case Call("*" | "/" as name, [first, *rest]):
            negative, first = without_sign(first)
            return negative, Call(name, (first, *rest)) if negative else node
    return False, node


def primes(node: Derivative) -> tuple[Unknown | Named, int] | None:
    """The function and the order, if the derivative can be written as `g''(x)`."""
    variable, body, order = Symbol(node.variable), node.body, 1
    while isinstance(body, Derivative) and Symbol(body.variable) == body.at == variable:
        body, order = body.body, order + 1
    simple = isinstance(body, Unknown | Named) and not isinstance(body, NamedTerm)
    if simple and isinstance(body, Unknown | Named) and body.args == (variable,):
        return body, order
    return None


def quantifiers(node: ForAll) -> tuple[list[ForAll], Node | None, Node]:
    """The nested quantifiers, their range if any, and what is said of it."""
    nested = [node]
    while isinstance(body := nested[-1].body, ForAll):
        nested.append(body)
    if isinstance(body, Logic) and body.name == "Implies":
        span, variables = body.args[0], {each.variable for each in nested}
        parts = span.args if isinstance(span, Logic) and span.name == "And" else (span,)
        # After `with`, a condition on none of the variables would be an assumption of its own.
        if all(tree.free_names(part) & variables for part in parts):
            return nested, span, body.args[1]
    return nested, None, body


def is_chain(node: Logic) -> bool:
    return node.name == "Chain" and all(isinstance(link, Relation) for link in node.args)


@dataclass(frozen=True)
class _Printer:
    gamma_is_taken: bool

    def at(self, level: int, node: Node) -> str:
        shown, own = self.printed(node)
        return shown if own >= level else f"({shown})"

    def listed(self, *nodes: Node) -> str:
        return ", ".join(self.at(Tightness.IFF, node) for node in nodes)

    def printed(self, node: Node) -> Printed:
        match node:
            case Number(value) if value < 0 or value.denominator > 1:
                return self.printed(spelt_out(node))
            case Call("+" | "-" | "*" | "/" | "^"):
                return self.arithmetic(node)
            case Relation(operator, left, right):
                sides = self.at(Tightness.SUM, left), self.at(Tightness.SUM, right)
                return f" {operator} ".join(sides), Tightness.RELATION
            case Logic():
                return self.logic(node)
            case ForAll():
                nested, span, body = quantifiers(node)
                names = ", ".join(
                    f"{each.variable} in {'Z' if each.integer else 'R'}" for each in nested
                )
                tail = f" with {self.listed(span)}" if span else ""
                return f"{self.listed(body)} for all {names}{tail}", Tightness.FOR_ALL
        return self.atom(node), Tightness.ATOM

    def arithmetic(self, node: Call) -> Printed:
        first, *rest = node.args
        match node.name:
            case "+":
                terms = (
                    (" - " if negative else " + ") + self.at(Tightness.PRODUCT, term)
                    for negative, term in map(without_sign, rest)
                )
                return self.at(Tightness.SUM, first) + "".join(terms), Tightness.SUM
            case "-":
                shown = self.at(Tightness.PRODUCT, first)
                return f"-({shown})" if shown[0] == "-" else f"-{shown}", Tightness.PRODUCT
            case "^" if first == Symbol("e"):
                return f"Pow({self.listed(*node.args)})", Tightness.ATOM
            case "^":
                return "**".join(self.at(Tightness.ATOM, arg) for arg in node.args), Tightness.POWER
        factors = [
            self.at(Tightness.PRODUCT, first),
            *(self.at(Tightness.POWER, arg) for arg in rest),
        ]
        return node.name.join(factors), Tightness.PRODUCT

    def logic(self, node: Logic) -> Printed:
        if not node.args:
            return str(node.name != "Or"), Tightness.ATOM
        if node.name == "Not":
            return f"not {self.at(Tightness.NOT, node.args[0])}", Tightness.NOT
        if is_chain(node):
            links = (link for link in node.args[1:] if isinstance(link, Relation))
            tail = "".join(
                f" {link.operator} {self.at(Tightness.SUM, link.right)}" for link in links
            )
            return self.printed(node.args[0])[0] + tail, Tightness.RELATION
        name = "And" if node.name == "Chain" else node.name
        level = CONNECTIVES[name]
        return f" {name.lower()} ".join(self.at(level + 1, arg) for arg in node.args), level

    def atom(self, node: Node) -> str:
        match node:
            case Number(value):
                return str(value)
            case tree.Constant("imaginary"):
                return "1j"
            case Symbol(name) | tree.Constant(name) | Named(name, ()):
                return name
            case NamedTerm(name, args, count):
                tail = f"({self.listed(*args[count:])})" if args[count:] else ""
                return f"{name}[{self.listed(*args[:count])}]{tail}"
            case tree.Term(name, args):
                return f"{name}[{self.listed(*args)}]"
            case Call("entry", [matrix, *indices]):
                return f"{self.at(Tightness.ATOM, matrix)}[{self.listed(*indices)}]"
            case Call("gamma", args) if self.gamma_is_taken:
                return f"Gamma({self.listed(*args)})"
            case (
                Call(name, args)
                | Unknown(name, args)
                | Named(name, args)
                | tree.Predicate(name, args)
            ):
                return f"{name}({self.listed(*args)})"
            case tree.Piecewise(values, conditions):
                pairs = (f"({self.listed(*pair)})" for pair in zip(values, conditions, strict=True))
                return f"Piecewise({', '.join(pairs)})"
        return self.binder(node)

    def binder(self, node: Node) -> str:
        if getattr(node, "variable", "") == "gamma" and not self.gamma_is_taken:
            return _Printer(gamma_is_taken=True).binder(node)
        match node:
            case tree.Ranged(body, variable, kind, lower, upper):
                return f"{kind}({self.listed(body)}, ({variable}, {self.listed(lower, upper)}))"
            case Derivative(body, variable, at):
                shown = f"Derivative({self.listed(body)}, {variable})"
                if at == Symbol(variable):
                    return shown
                if primed := primes(node):
                    return primed[0].name + "'" * primed[1] + f"({self.listed(at)})"
                return f"Subs({shown}, {variable}, {self.listed(at)})"
            case tree.Limit(body, variable, point, side, integer):
                option = ', "integer"' if integer else "" if side == "both" else f', "{side}"'
                return f"Limit({self.listed(body)}, {variable}, {self.listed(point)}{option})"
            case tree.Indexed(body, variable, size):
                spans = f"({variable}, 1, {self.listed(size)})"
                if isinstance(body, tree.Indexed):
                    spans += f", ({body.variable}, 1, {self.listed(body.size)})"
                    body = body.body
                return f"Matrix({self.listed(body)}, {spans})"
        raise TypeError(f"cannot print a {type(node).__name__}")
