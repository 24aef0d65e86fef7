"""Random cases: a kernel, its sub-kernels and its arguments."""

import math
from collections.abc import Sequence
from random import Random

from . import tree
from .basetypes import DOUBLE, FLOAT, Base, Type
from .evaluator import evaluate
from .expressions import Expressions, Scope
from .samples import random_bits
from .statements import Statements
from .storing import UnspecifiedError
from .tree import Case, Expr, Function, Parameter, Role, Statement, Variable

# Long enough rows for a vectorized loop and its remainder, and every rank.
_SHAPES = ((19,), (21,), (35,), (3, 7), (2, 17), (2, 3, 4), (2, 2, 2, 3))


def _parameter(rng: Random, variable: Variable, role: Role, shape: tuple[int, ...]) -> Parameter:
    count = math.prod(shape) * variable.type.width
    bits = tuple(random_bits(rng, variable.type.base) for _ in range(count))
    return Parameter(variable, role, shape, bits)


def _small_shape(rng: Random, rank: int) -> tuple[int, ...]:
    return tuple(rng.randint(1, (9, 5, 3, 3)[rank - 1]) for _ in range(rank))


def _enter(scope: Scope, parameters: Sequence[Parameter]) -> None:
    for each in parameters:
        if each.gathered:
            scope.gathers.append(each)
        else:
            scope.readable.append(each.variable)
        if each.role is Role.OUTPUT:
            scope.writable.append(each.variable)


def _first_type(make: Expressions) -> Type:
    """A function's first parameter is what makes it name a double, if it is meant to."""
    return Type(DOUBLE, make.rng.randint(1, 4)) if make.real is DOUBLE else make.any_type()


def _helper(caller: Expressions, name: str, out_types: Sequence[Type]) -> Function:
    rng = caller.rng
    real = rng.choice((caller.real, caller.real, FLOAT))
    make = Expressions(rng, Scope(helpers=caller.scope.helpers), real, caller.fused)
    types = [_first_type(make), *(make.any_type() for _ in range(rng.randint(0, 2)))]
    parameters = [
        Parameter(Variable(f"p{i}", each), rng.choice((Role.CONSTANT, Role.INPUT)))
        for i, each in enumerate(types)
    ]
    out_types = [each for each in out_types if each.base is not DOUBLE or real is DOUBLE]
    for i in range(rng.choice((0, 1, 1, 2)) if out_types else 0):
        whole = rng.choice(out_types)
        part = Type(whole.base, rng.randint(1, whole.width))
        parameters.append(Parameter(Variable(f"r{i}", rng.choice((whole, part))), Role.OUTPUT))
    for gather in caller.scope.gathers:
        if make.chance(0.3) and (gather.variable.type.base is not DOUBLE or real is DOUBLE):
            parameters.append(gather)
    rng.shuffle(parameters)
    _enter(make.scope, parameters)
    result = None if make.scope.writable and make.chance(0.4) else make.any_type()
    statements = Statements(make, result)
    body = [statements.statement(1) for _ in range(rng.randint(1, 2))]
    if result:
        body.append(statements.leave())
    return Function(name, tuple(parameters), tuple(body), result)


def _inputs(make: Expressions, shape: tuple[int, ...]) -> list[Parameter]:
    rng = make.rng
    found = [_parameter(rng, Variable("a", _first_type(make)), Role.INPUT, shape)]
    for name in "bc"[: rng.randint(1, 2)]:
        rank = rng.choice((len(shape), rng.randint(1, 4)))
        own = _small_shape(rng, rank) if make.chance(0.2) else shape
        found.append(_parameter(rng, Variable(name, make.any_type()), Role.INPUT, own))
    for name in "de"[: rng.randint(0, 2)]:
        found.append(_parameter(rng, Variable(name, make.any_type()), Role.CONSTANT, ()))
    for name in "gh"[: rng.choice((0, 1, 1, 2))]:
        role = Role.ARRAY if make.chance(0.2) else Role.GATHER
        own = _small_shape(rng, rng.choice((1, 1, 2, 2, 2, 3, 4)))
        found.append(_parameter(rng, Variable(name, make.any_type()), role, own))
    return found


def _computing(make: Expressions, output: Variable) -> Statement:
    if make.chance(0.3):
        return tree.Do(make.compound(output, 2))
    build = make.multiply_add if make.chance(0.5 if make.fused else 0.2) else make.arithmetic
    return tree.Do(tree.Assign(output, "", build(output.type, 2)))


def _moving(make: Expressions, output: Variable, sources: Sequence[Variable]) -> Statement:
    place = make.place(output, 0)
    return tree.Do(tree.Assign(place, "", make.moved([*sources, output], place.type.width, 2)))


def _observed(make: Expressions, local: Variable) -> Expr:
    if not local.length:
        return local
    # Each element of the launch shows another element of the array.
    position = tree.Swizzle(tree.Position(), "x")
    return tree.Subscript(local, position if make.chance(0.7) else make.index(1, 0))


def _case(rng: Random, fused: bool) -> Case:
    real: Base = DOUBLE if rng.random() < 0.3 else FLOAT
    make = Expressions(rng, Scope(), real, fused)
    scope, shape = make.scope, rng.choice(_SHAPES)
    parameters = _inputs(make, shape)
    _enter(scope, parameters)
    floating = [each for each in scope.readable if each.type.base.floating]
    scope.streams += [each.variable for each in parameters if each.role is Role.INPUT]

    def output(name: str, declared: Type) -> Variable:
        parameters.append(_parameter(rng, Variable(name, declared), Role.OUTPUT, shape))
        return parameters[-1].variable

    main = output("o", make.any_type())
    _enter(scope, parameters[-1:])
    scope.streams.append(main)
    local_types = [make.any_type() for _ in range(rng.randint(1, 3))]
    for i in range(rng.choice((0, 1, 1, 2))):
        scope.helpers = (*scope.helpers, _helper(make, f"f{i}", [main.type, *local_types]))

    statements = Statements(make, None)
    declarations = [statements.declare(each) for each in local_types]
    body = [*declarations, _computing(make, main)]
    if floating and make.chance(0.4):
        base = rng.choice(floating).type.base
        moved = output("m", Type(base, rng.randint(1, 4)))
        body.append(_moving(make, moved, [each for each in floating if each.type.base is base]))
    body += [statements.statement(2) for _ in range(rng.randint(2, 4))]

    # A local that reaches no output would be dead code, and test nothing but the parser.
    for local in (each.variable for each in declarations):
        copy = output(f"o_{local.name}", local.type)
        if local.type.base.floating and make.chance(0.7):
            body.insert(0, tree.Do(tree.Assign(copy, "+", tree.Literal(1.0, FLOAT))))
        body.append(tree.Do(tree.Assign(copy, "", _observed(make, local))))
    rng.shuffle(parameters)
    return Case(Function("", tuple(parameters), tuple(body)), tuple(scope.helpers), fused)


def random_case(seed: int, number: int, fused: bool) -> tuple[Case, list[list[int]]]:
    """A case and its outputs. It does not depend on how many others are generated."""
    rng = Random(f"{seed} {number} {fused}")
    while True:
        case = _case(rng, fused)
        try:
            return case, evaluate(case)
        except UnspecifiedError:
            continue
