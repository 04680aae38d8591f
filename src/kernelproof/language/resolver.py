"""Give each name of a parsed formula its meaning. Both syntaxes come through here."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from ..errors import InputError
from .clauses import conditions, membership
from .definitions import RESERVED, Definition, index_letters
from .expansion import Expander
from .imaginary import check_exponent, check_product
from .integers import needed_integers
from .limits import MAX_ORDER, rational
from .names import GREEK, MATRIX_FUNCTIONS, SPELLINGS
from .roles import ARBITRARY, core, role
from .sorts import sort_of
from .syntax import (
    Apply,
    Bracketed,
    Group,
    Keyword,
    Member,
    NamedTerm,
    Place,
    Placed,
    Prime,
    Subscript,
    Substitution,
    Whole,
    Word,
    conjunction,
    joined,
    plain_name,
)
from .tree import (
    FALSE,
    FUNCTIONS,
    INFINITY,
    TRUE,
    Binder,
    Call,
    Constant,
    Derivative,
    ForAll,
    Limit,
    Named,
    Node,
    Number,
    Predicate,
    Relation,
    Symbol,
    Term,
    Unknown,
    call,
    free_names,
    fresh_name,
    number,
    rebuild,
    substitute,
)
from .vocabulary import Vocabulary

_CONSTANTS = {"pi": Constant("pi"), "oo": INFINITY, "True": TRUE, "False": FALSE}
_POSTFIX = ("^", "factorial", "positive_power")


@dataclass(frozen=True)
class Resolver:
    words: Vocabulary
    expander: Expander = field(default_factory=Expander)
    bound: Mapping[str, bool] = field(default_factory=dict)  # whether each may be an index

    def __call__(self, node: Node) -> Node:
        match node:
            case Group(inner):
                return self(inner)
            case Word():
                return self.word(node)
            case Symbol(name) if name not in self.bound:
                return self.scalar(name)
            case Unknown(name, args) if defined := self.words.definitions.get((name, False)):
                return self.use(defined, (), tuple(map(self, args)), defined.place)
            case Subscript():
                return self.subscript(node)
            case Prime():
                return self.prime(node)
            case Apply() | Call() if factors := self.factors(node):
                return self(Call("*", factors))
            case Apply():
                return self.apply(node)
            case Call():
                return self.operation(node)
            case Binder():
                return self.binder(node)
            case Relation():
                return _finiteness(replace(node, left=self(node.left), right=self(node.right)))
            case Member():
                return self(conjunction(membership(node)))
            case Bracketed() if any(isinstance(item, Keyword) for item in node.items):
                return self(conjunction(conditions(node.items, node.place)))
            case Whole():
                node.place.refuse("a name can be declared an integer only in an assumption")
            case Placed():
                node.place.refuse("syntax error: a list or an option cannot stand here")
        return rebuild(node, self)

    def is_matrix(self, node: Node) -> bool:
        return sort_of(self.expander.expand(node)) == "matrix"

    def word(self, word: Word) -> Node:
        name, words = word.name, self.words
        if name in self.bound:
            return Symbol(name)
        if name in _CONSTANTS:
            return _CONSTANTS[name]
        if name == words.imaginary:
            return Constant("imaginary")
        defined = words.definitions.get((name, False))
        if name == "e" and self.is_euler() and (word.latex or words.powers_of_e):
            return call("exp", number(1))
        function = defined and defined.arguments and name not in words.stated
        if function or name in RESERVED or name in words.functions:
            word.place.refuse(f"`{name}` is a function: write its arguments, as in {name}(...)")
        if name.lower() in ("inf", "infinity", "nan", "zoo"):
            word.place.refuse(f"`{name}` is not a number here; infinity is written `oo`")
        return self.scalar(name)

    def scalar(self, name: str) -> Node:
        defined = self.words.definitions.get((name, False))
        if defined and not defined.arguments:
            return self.use(defined, (), (), defined.place)
        return Symbol(name)

    def is_euler(self) -> bool:
        taken = "e" in self.bound or "e" in self.words.stated
        defined = self.words.definitions.get(("e", False))
        return not taken and not (defined and not defined.arguments)

    def use(
        self, defined: Definition, indices: tuple[Node, ...], args: tuple[Node, ...], place: Place
    ) -> Node:
        if (len(indices), len(args)) != (len(defined.indices), len(defined.arguments)):
            subscripts = f"[{', '.join(defined.indices)}]" if defined.indices else ""
            arguments = f"({', '.join(defined.arguments)})" if defined.arguments else ""
            place.refuse(
                f"this does not match the definition {defined.name}{subscripts}{arguments}"
            )
        inner = replace(self, bound=dict.fromkeys(defined.parameters, True))
        self.expander.learn(defined, lambda: inner(defined.body))
        if indices:
            return NamedTerm(defined.name, indices + args, len(indices), defined.counted)
        return Named(defined.name, args)

    def indices(self, node: Subscript, count: int | None = None) -> tuple[Node, ...]:
        letters = index_letters(node)
        known = (self.is_index(plain_name(letter)) for letter in letters)
        split = len(letters) == count or (count is None and all(known))
        latex = isinstance(node.base, Word) and node.base.latex
        if len(letters) > len(node.indices) and latex and not split:
            node.place.refuse("this subscript may be a product or two indices: use \\cdot or `,`")
        return tuple(map(self, letters if split and node.label else node.indices))

    def is_index(self, name: str | None) -> bool:
        return name in self.bound or name in self.words.integers

    def subscript(self, node: Subscript) -> Node:
        label, stem, words = node.label, plain_name(node.base), self.words
        if label and (label in self.bound or (label, False) in words.definitions):
            return self.word(Word(node.place, label))
        letters = [plain_name(letter) for letter in index_letters(node)]
        lone = len(letters) == 1 and (len(letters[0] or "") < 2 or letters[0] in GREEK)
        counted = all(map(self.is_index, letters)) or self.is_index(plain_name(node.indices[0]))
        if defined := words.definitions.get((stem or "", True)):
            if not label or lone or counted or len(letters) == len(defined.indices) > 1:
                return self.use(defined, self.indices(node, len(defined.indices)), (), node.place)
        whole = words.definitions.get((stem or "", False))
        if stem is None or (whole and not whole.arguments and stem not in self.bound):
            base = self(node.base)
            if self.is_matrix(base) and (
                not label or counted or all(letters) == (len(letters) == 2)
            ):
                if len(indices := self.indices(node, 2)) != 2:
                    node.place.refuse("an entry of a matrix has two indices, as in K[i, j]")
                return call("entry", base, *indices)
        if stem is None or stem in RESERVED - {"pi"}:
            node.place.refuse("only a sequence or a matrix takes an index")
        if label and not counted and not (lone and stem in words.sequences):
            return Symbol(label)
        if label and any(self.bound.get(letter or "") is False for letter in letters):
            node.place.refuse(
                f"does `{label}` vary with its subscript? Write a function, or rename"
            )
        return Term(stem, self.indices(node))

    def prime(self, node: Prime) -> Node:
        name = plain_name(node)
        if name and (name in self.bound or (name, False) in self.words.definitions):
            return self.word(Word(node.place, name))
        base = self(node.base)
        if self.is_matrix(base):
            return call("transpose", base) if node.order % 2 else base
        if not name or not isinstance(base, Symbol) or base.name in ARBITRARY:
            node.place.refuse("a prime marks a transpose, a name x', or a derivative such as g'(t)")
        return Symbol(name)

    def factors(self, node: Node) -> tuple[Node, Node] | None:
        """`a(b + c)^2` as its two factors, if `a` is a number."""
        if isinstance(node, Apply) and role(node, self.words, self.bound) == "factor":
            return node.head, Group(node.args[0])
        if isinstance(node, Call) and node.name in _POSTFIX and (two := self.factors(node.args[0])):
            return two[0], Call(node.name, (two[1], *node.args[1:]))
        return None

    def apply(self, node: Apply) -> Node:
        head, args = node.head, tuple(map(self, node.args))
        if isinstance(head, Call):
            if (rational(exponent := self(head.args[1])) or 0) < 0:
                node.place.refuse("this may be an inverse function or a reciprocal")
            return call("^", self.apply(replace(node, head=head.args[0])), exponent)
        if not isinstance(head, Prime) or (plain_name(head), False) in self.words.definitions:
            return self.value(node, head, args)
        if len(args) != 1 or head.order > MAX_ORDER:
            node.place.refuse(f"primes (up to {MAX_ORDER}) need a function of one argument")
        taken = free_names(self.expander.expand(self.value(node, head.base, (number(0),))))
        variable = fresh_name(args[0].name if isinstance(args[0], Symbol) else "y", taken)
        body = self.value(node, head.base, (Symbol(variable),))
        for at in (*[Symbol(variable)] * (head.order - 1), args[0]):
            body = Derivative(body, variable, at)
        return body

    def value(self, node: Apply, head: Node, args: tuple[Node, ...]) -> Node:
        name, definitions = plain_name(head) or "", self.words.definitions
        match role(node, self.words, self.bound):
            case "arbitrary":
                return Unknown(name, args)
            case "standard":
                return self.standard(SPELLINGS[name], args, node.place)
        if (name, False) in definitions:
            return self.use(definitions[name, False], (), args, node.place)
        if isinstance(head := core(head), Subscript) and (name, True) not in definitions:
            defined = definitions[plain_name(head.base) or "", True]
            return self.use(defined, self.indices(head, len(defined.indices)), args, node.place)
        count = len(definitions[name, True].indices)
        return self.use(definitions[name, True], args[:count], args[count:], node.place)

    def standard(self, name: str, args: tuple[Node, ...], place: Place) -> Node:
        if name == "log" and len(args) == 2:
            return call("/", call("log", args[0]), call("log", args[1]))
        count = 1 if name in MATRIX_FUNCTIONS else FUNCTIONS[name]
        if len(args) != count and (count or len(args) < 2):
            place.refuse(f"`{name}` takes {count or 'two or more'} argument{'s' * (count != 1)}")
        return self.checked(Call(name, args))

    def checked(self, node: Call) -> Node:
        real = {*self.bound, *self.words.stated}
        if node.name == "exp":
            check_exponent(node.args[0], real, self.words.scalars)
        elif node.name == "*":
            check_product(node, real)
        return node

    def operation(self, node: Call) -> Node:
        if node.name in ("/", "^") or node.name in FUNCTIONS:
            self.check_reach(node)
        match node:
            case Call("^", [Call("positive_power", [base]), exponent]):
                return call("positive_power", self(base), self(exponent))
            case Call("positive_power", [base]):
                return call("positive_power", self(base), number(1))
            case Call("^", [Word(name="e") as e, exponent]):
                if not self.is_euler():
                    e.place.refuse("`e` is a variable here: write exp(x), or Pow(e, x)")
                return self.checked(call("exp", self(exponent)))
            case Call("^", [base, exponent]):
                return self.power(self(base), exponent)
        return self.checked(Call(node.name, tuple(map(self, node.args))))

    def check_reach(self, node: Call) -> None:
        """In `1/a(b + c)` and `x^a(b + c)`, the bracket may or may not belong with `a`."""
        if node.name in ("/", "^"):
            last = node.args[1]
            while isinstance(last, Call) and last.name == "-":
                last = last.args[0]
            if two := self.factors(last):
                head = core(two[0])
                assert isinstance(head, Placed)
                head.place.refuse(f"how far does `{node.name}` reach? Add brackets")

    def power(self, base: Node, raw: Node) -> Node:
        if isinstance(base, Symbol | Number) or not self.is_matrix(base):
            return call("^", base, self(raw))
        if plain_name(raw.inner if isinstance(raw, Group) else raw) == "T":
            return call("transpose", base)
        count = rational(self(raw))
        if not count or abs(count) not in range(MAX_ORDER + 1):
            raise InputError(f"a power of a matrix is a whole number from 1 to {MAX_ORDER}, or -1")
        return joined("*", [base if count > 0 else call("inv", base)] * abs(int(count)))

    def binder(self, node: Binder) -> Node:
        name = node.variable
        if name in RESERVED:
            raise InputError(f"`{name}` has a standard meaning, and cannot be a bound variable")
        real = isinstance(node, Derivative) or getattr(node, "kind", "") == "Integral"
        body = replace(self, bound={**self.bound, name: not real})(node.body)
        shell = rebuild(replace(node, body=TRUE), self)
        assert isinstance(shell, Binder)
        if isinstance(shell, Derivative) and not isinstance(shell.at, Symbol):
            if plain_name(getattr(node, "at", TRUE)) == name:
                raise InputError(f"cannot differentiate by `{name}`: it is not a variable")
        # A derivative or a limit in a parameter of a definition can only mean to vary it.
        if not isinstance(body if isinstance(node, Substitution) else node, Derivative | Limit):
            self.expander.check_capture(body, [name])
        if isinstance(shell, Substitution):
            return substitute(body, {name: shell.at})
        if isinstance(shell, Limit | ForAll):
            counted = self.words.declared | needed_integers(body, self.expander.expand(body))
            infinite = isinstance(shell, ForAll) or shell.point in (INFINITY, call("-", INFINITY))
            shell = replace(shell, integer=infinite and (shell.integer or name in counted))
        if name.startswith("#"):
            readable = fresh_name(name[1:], free_names(self.expander.expand(body)))
            body, name = substitute(body, {name: Symbol(readable)}), readable
        return replace(shell, body=body, variable=name)


def _finiteness(relation: Relation) -> Node:
    match relation:
        case Relation("<", value, Constant("oo")) | Relation(">", Constant("oo"), value):
            return Predicate("converges", (value,))
    return relation
