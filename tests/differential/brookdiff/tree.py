"""Kernels as immutable trees. Every name is unique within its function."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from enum import Enum, auto
from functools import cached_property

from .arithmetic import Number
from .basetypes import DOUBLE, FLOAT, INT, Base, Type, common
from .intrinsics import INTRINSICS


@dataclass(frozen=True)
class Node:
    def walk(self) -> Iterator["Node"]:
        yield self
        for field in fields(self):
            value = getattr(self, field.name)
            for child in value if isinstance(value, tuple) else (value,):
                if isinstance(child, Node):
                    yield from child.walk()

    def contains(self, *kinds: type) -> bool:
        return any(isinstance(node, kinds) for node in self.walk())


@dataclass(frozen=True)
class Expr(Node):
    @cached_property
    def type(self) -> Type:
        return _type_of(self)


@dataclass(frozen=True)
class Literal(Expr):
    value: Number  # Never negative, as in C.
    base: Base
    bare: bool = False  # Written with no suffix: in hexadecimal, if it is an integer.


@dataclass(frozen=True)
class Variable(Expr):
    name: str
    declared: Type
    length: int = 0  # Of a local array.


@dataclass(frozen=True)
class Swizzle(Expr):
    of: Expr
    letters: str

    @property
    def components(self) -> list[int]:
        return ["xyzwrgba".index(letter) % 4 for letter in self.letters]


@dataclass(frozen=True)
class Subscript(Expr):
    """An element of a local array, or a component of a vector."""

    of: Variable
    index: Expr


@dataclass(frozen=True)
class Gather(Expr):
    of: Variable
    indices: tuple[Expr, ...]


@dataclass(frozen=True)
class Position(Expr):
    """`indexof(of)`, or `instance()` without a stream."""

    of: Variable | None = None


@dataclass(frozen=True)
class Unary(Expr):
    op: str
    operand: Expr


@dataclass(frozen=True)
class Binary(Expr):
    op: str
    left: Expr
    right: Expr


@dataclass(frozen=True)
class Comma(Expr):
    left: Expr
    right: Expr


@dataclass(frozen=True)
class Select(Expr):
    condition: Expr
    yes: Expr
    no: Expr


@dataclass(frozen=True)
class Cast(Expr):
    target: Type
    operand: Expr


@dataclass(frozen=True)
class Construct(Expr):
    target: Type
    parts: tuple[Expr, ...]


@dataclass(frozen=True)
class Assign(Expr):
    place: Expr
    op: str  # Empty for a plain `=`.
    value: Expr


@dataclass(frozen=True)
class Step(Expr):
    place: Expr
    op: str  # "+" for ++, "-" for --.
    postfix: bool


@dataclass(frozen=True)
class Intrinsic(Expr):
    name: str
    arguments: tuple[Expr, ...]
    real: Base = FLOAT  # What integers become, if the function is a floating one.

    @property
    def converts_integers(self) -> bool:
        integers = not any(each.type.base.floating for each in self.arguments)
        return integers and INTRINSICS[self.name].floating

    @cached_property
    def operand_type(self) -> Type:
        met = common(*(each.type for each in self.arguments))
        return Type(self.real, met.width) if self.converts_integers else met


@dataclass(frozen=True)
class Reference(Node):
    """An argument for an `out` or a gather parameter."""

    place: Expr


@dataclass(frozen=True)
class Call(Expr):
    name: str
    arguments: tuple[Expr | Reference, ...]
    result: Type | None


@dataclass(frozen=True)
class Statement(Node):
    pass


Body = tuple[Statement, ...]


@dataclass(frozen=True)
class Do(Statement):
    expression: Expr


@dataclass(frozen=True)
class Declare(Statement):
    variable: Variable
    values: tuple[Expr, ...] = ()


@dataclass(frozen=True)
class If(Statement):
    condition: Expr
    yes: Body
    no: Body = ()


@dataclass(frozen=True)
class Loop(Statement):
    """Only the loop itself writes its counter, so no edit of the tree can make it endless."""

    keyword: str
    counter: str
    limit: int
    condition: Expr | None
    body: Body


@dataclass(frozen=True)
class Arm(Node):
    label: int | None  # None for `default`.
    body: Body


@dataclass(frozen=True)
class Switch(Statement):
    selector: Expr
    arms: tuple[Arm, ...]


@dataclass(frozen=True)
class Jump(Statement):
    keyword: str  # "break" or "continue".


@dataclass(frozen=True)
class Return(Statement):
    value: Expr | None = None


class Role(Enum):
    CONSTANT = auto()
    INPUT = auto()
    OUTPUT = auto()
    GATHER = auto()
    ARRAY = auto()  # A gather with all its sizes given, for which the host passes a C array.


@dataclass(frozen=True)
class Parameter(Node):
    """A top-level kernel's parameter also carries its argument: a shape and row-major bits."""

    variable: Variable
    role: Role
    shape: tuple[int, ...] = ()
    bits: tuple[int, ...] = ()

    @property
    def gathered(self) -> bool:
        return self.role in (Role.GATHER, Role.ARRAY)


@dataclass(frozen=True)
class Function(Node):
    name: str
    parameters: tuple[Parameter, ...]
    body: Body
    result: Type | None = None


@dataclass(frozen=True)
class Case(Node):
    """One launch of one kernel, with the sub-kernels that it calls."""

    kernel: Function
    helpers: tuple[Function, ...] = ()
    fused: bool = False

    @property
    def outputs(self) -> list[Parameter]:
        return [each for each in self.kernel.parameters if each.role is Role.OUTPUT]


def root(place: Expr) -> Variable:
    while isinstance(place, Swizzle | Subscript):
        place = place.of
    assert isinstance(place, Variable)
    return place


def names_double(function: Function) -> bool:
    written = [function.result]
    for node in function.walk():
        if isinstance(node, Parameter | Declare):
            written.append(node.variable.declared)
        elif isinstance(node, Cast | Construct):
            written.append(node.target)
    return any(each is not None and each.base is DOUBLE for each in written)


def _type_of(node: Expr) -> Type:
    match node:
        case Literal(_, base):
            return Type(base)
        case Variable(_, given) | Cast(given) | Construct(given) | Call(result=Type() as given):
            return given
        case Swizzle(of, letters):
            return Type(of.type.base, len(letters))
        case Subscript(of):
            return of.type if of.length else Type(of.type.base)
        case Gather(same) | Assign(same) | Step(same) | Comma(_, same):
            return same.type
        case Position(stream):
            return Type(FLOAT if stream else INT, 4)
        case Unary(_, operand):
            return common(operand.type)
        case Binary("<<" | ">>", left, right):
            return common(left.type, Type(INT, right.type.width))
        case Binary(_, left, right):
            return common(left.type, right.type)
        case Select(condition, yes, no):
            return common(yes.type, no.type, Type(INT, condition.type.width))
        case Intrinsic(name):
            return Type(node.operand_type.base) if INTRINSICS[name].scalar else node.operand_type
    raise TypeError(f"{node} has no value")
