"""Brook's scalar and vector types, and the type in which mixed operands meet."""

from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class Base:
    name: str
    size: int
    signed: bool = True
    floating: bool = False

    @property
    def lowest(self) -> int:
        return -(1 << (8 * self.size - 1)) if self.signed else 0

    @property
    def highest(self) -> int:
        return self.lowest + (1 << 8 * self.size) - 1


CHAR, UCHAR = Base("char", 1), Base("uchar", 1, signed=False)
SHORT, USHORT = Base("short", 2), Base("ushort", 2, signed=False)
INT, UINT = Base("int", 4), Base("uint", 4, signed=False)
FLOAT, DOUBLE = Base("float", 4, floating=True), Base("double", 8, floating=True)
INTEGERS = (CHAR, UCHAR, SHORT, USHORT, INT, UINT)
BY_RANK = (*INTEGERS, FLOAT, DOUBLE)


@dataclass(frozen=True)
class Type:
    base: Base
    width: int = 1

    def __str__(self) -> str:
        return self.base.name + (str(self.width) if self.width > 1 else "")


def common(*types: Type) -> Type:
    """C's usual arithmetic conversions, at the width of the widest operand."""
    base = max(INT, *(each.base for each in types), key=BY_RANK.index)
    return Type(base, max(each.width for each in types))
