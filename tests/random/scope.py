"""What is known while a kernel is generated: of the whole program, and at one point in it."""
from __future__ import annotations

from dataclasses import dataclass, field, replace
from math import prod
from random import Random
from typing import Callable, Sequence, TypeVar

from launches import Launch
from tree import INT, UINT, Node, Part, Type

T = TypeVar("T")


@dataclass(frozen=True)
class Variable:
    text: str
    type: Type
    uniform: bool = False  # equal in the whole group, wherever the group is convergent
    writable: bool = True


@dataclass(frozen=True)
class Index:
    """An integer expression with bounds that hold in every launch. Unsigned ones wrap if `low` is negative."""
    text: str
    low: int
    high: int
    uniform: bool = True


@dataclass(frozen=True)
class Array:
    name: str
    type: Type
    count: int


@dataclass(frozen=True)
class Output(Array):
    """A buffer in which each work-item owns some slots. `place` is an index, with {} for the slot's number."""
    place: str
    slots: int
    twin_of: str = ""  # a buffer that this one may overlap
    shift: int = 0     # by how many elements, without changing who owns what


@dataclass(frozen=True)
class Scratch(Array):
    """Memory that one statement has to itself."""
    space: str = "global"
    is_zero: bool = True


@dataclass(frozen=True)
class Target:
    """Where a jump may go. If barriers may follow inside its construct, the group has to jump together."""
    jump: str
    convergent: bool


@dataclass(frozen=True)
class Function:
    """Each parameter comes with what makes an argument for it. That may add statements around the call."""
    name: str
    result: Type | None  # None for a record
    parameters: tuple[Callable[[Scope, list[Node], list[Node]], Part], ...]
    depth: int  # of the calls below it
    has_buffers: bool  # so that only the kernel can call it


@dataclass
class Program:
    random: Random
    features: set[str]
    launches: list[Launch]
    index_type: str
    ids: dict[str, str] = field(default_factory=dict)  # the definitions of x, lid and the like
    inputs: list[Array] = field(default_factory=list)
    outputs: list[Output] = field(default_factory=list)
    shared: list[Array] = field(default_factory=list)
    scratch: list[Scratch] = field(default_factory=list)
    makers: dict[Callable[..., Node | None], int] = field(default_factory=dict)  # of statements, by its features
    routes: list[str] = field(default_factory=list)  # by which pointers other than its own reach a buffer
    helpers: list[Node] = field(default_factory=list)  # each after those that it calls
    functions: list[Function] = field(default_factory=list)  # the helpers that may be called again
    budget: int = 0  # of statements
    names: int = 0

    def fresh_name(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def allocate(self, space: str, type: Type, count: int, is_zero: bool = True) -> Scratch:
        self.scratch.append(Scratch(self.fresh_name(space[0] + "s"), type, count, space, is_zero))
        return self.scratch[-1]

    def most(self, sizes: str, dimensions: slice = slice(3)) -> int:
        """The largest product of a launch's size, local, groups or offset."""
        return int(max(prod(getattr(launch, sizes)[dimensions]) for launch in self.launches))


@dataclass(frozen=True)
class Scope:
    program: Program
    variables: tuple[Variable, ...] = ()
    indices: tuple[Index, ...] = ()
    arrays: tuple[Array, ...] = ()  # private ones
    records: tuple[str, ...] = ()
    targets: tuple[Target, ...] = ()
    convergent: bool = True  # all work-items of the group that have not returned come here together
    depth: int = 0
    loops: int = 0
    in_helper: bool = False
    # Between two barriers, one shared array may be closed to readers and open to one kind of write.
    open_array: Array | None = None
    open_place: str = ""   # the element that each work-item owns
    open_atomic: str = ""  # or the atomic operation that all may use

    def has(self, feature: str) -> bool:
        return feature in self.program.features

    def chance(self, probability: float) -> bool:
        return self.program.random.random() < probability

    def pick(self, choices: Sequence[T]) -> T:
        return self.program.random.choice(choices)

    def pick_type(self) -> Type:
        names = {"small_integers": "char uchar short ushort", "longs": "long ulong", "floats": "float float float",
                 "doubles": "double"}
        types = [INT, INT, UINT, UINT] + [Type(name) for key in names if self.has(key) for name in names[key].split()]
        chosen = self.pick(types)
        may_wrap = chosen.is_float or chosen.is_unsigned or self.has("overflow")
        if self.has("vectors") and may_wrap and self.chance(0.35):
            return replace(chosen, lanes=self.pick((2, 2, 3, 4, 4, 4, 8)))
        return chosen

    def first_made(self, makers: dict[Callable[..., T | None], int], *arguments: object) -> T:
        """Tries makers at random, by weight, until one has something to offer here."""
        while True:
            maker = self.program.random.choices(list(makers), list(makers.values()))[0]
            if (made := maker(self, *arguments)) is not None:
                return made
