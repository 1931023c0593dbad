"""OpenCL C types, and source text as a tree whose nodes know how they may be made smaller."""
from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Sequence

BITS = {"char": 8, "uchar": 8, "short": 16, "ushort": 16, "int": 32, "uint": 32, "long": 64, "ulong": 64,
        "float": 32, "double": 64}


@dataclass(frozen=True)
class Type:
    element: str
    lanes: int = 1

    def __str__(self) -> str:
        return self.element + (str(self.lanes) if self.lanes > 1 else "")

    @property
    def is_float(self) -> bool:
        return self.element in ("float", "double")

    @property
    def is_unsigned(self) -> bool:
        return self.element.startswith("u")

    @property
    def bits(self) -> int:
        return BITS[self.element]

    @property
    def size(self) -> int:
        return self.bits // 8 * (4 if self.lanes == 3 else self.lanes)

    @property
    def scalar(self) -> Type:
        return replace(self, lanes=1)


INT, UINT, ULONG, FLOAT = Type("int"), Type("uint"), Type("ulong"), Type("float")
CONDITION = Type("bool")


@dataclass(eq=False)
class Node:
    """Text with subtrees. The kernel stays free of races and undefined behaviour whichever of these is done:
    a statement is dropped, or replaced by one of its `stand_ins`; an expression is replaced by a constant,
    or by an operand of its own type."""
    parts: Sequence[Part]
    type: Type | None = None
    is_statement: bool = False
    stand_ins: list[Node] = field(default_factory=list)

    def __str__(self) -> str:
        return "".join(map(str, self.parts))

    def children(self) -> list[Node]:
        return [part for part in self.parts if isinstance(part, Node)]

    def operands(self) -> list[Node]:
        return [found for child in self.children() for found in ([child] if child.type else child.operands())]


Part = str | Node


def expression(type: Type, *parts: Part) -> Node:
    return Node(parts, type)


def statement(*parts: Part) -> Node:
    return Node([*parts, "\n"], is_statement=True)


def fixed(*parts: Part) -> Node:
    """Text that has to stay, around operands that need not."""
    return Node(parts)


def listed(operands: list[Node]) -> Node:
    return fixed(operands[0], *(fixed(", ", operand) for operand in operands[1:]))


def indented(text: str) -> str:
    lines, depth = [], 0
    for line in filter(None, text.splitlines()):
        depth -= line.startswith("}")
        lines.append("    " * depth + line + "\n")
        depth += line.endswith("{")
    return "".join(lines)
