"""The sizes, offsets and scalar arguments with which a random kernel is launched."""
from dataclasses import dataclass, replace
from math import prod
from random import Random

MAX_ITEMS = 1200
WAITING_GROUPS = 2  # may wait for each other, given as many threads
LOCAL_SIZES: list[list[tuple[int, ...]]] = [
    [(n,) for n in (1, 2, 3, 4, 7, 8, 13, 16, 16, 17, 24, 31, 32, 32, 33, 48, 50, 63, 64, 64, 100, 128, 256)],
    [(1, 1), (1, 16), (1, 37), (2, 8), (3, 5), (4, 4), (4, 16), (8, 8), (8, 3), (7, 9), (16, 1), (16, 4),
     (16, 16), (17, 2), (32, 2), (32, 4), (64, 1), (20, 6)],
    [(1, 1, 1), (1, 1, 20), (2, 2, 2), (4, 4, 4), (3, 5, 2), (8, 2, 2), (8, 4, 3), (16, 2, 2), (1, 9, 4), (33, 1, 2)],
]
SMALL_OFFSETS = (0, 1, 3, 16, 37)
HUGE_OFFSETS = (0, 2**31 - 21, 2**31, 2**32 - 6, 2**33 + 5)
SCALAR_TYPES = {"n": "int", "m": "int", "word": "uint", "wide": "long", "scale": "float"}


@dataclass(frozen=True)
class Launch:
    size: tuple[int, ...]
    local: tuple[int, ...]
    offset: tuple[int, ...]
    scalars: dict[str, float]
    overlap: str  # how twin pointers lie: "apart", "same" or "shifted"

    @property
    def groups(self) -> tuple[int, ...]:
        return tuple(-(-size // local) for size, local in zip(self.size, self.local))


def pick_geometry(random: Random, dimensions: int, uneven: bool) -> tuple[tuple[int, ...], tuple[int, ...]]:
    while True:
        local = random.choice(LOCAL_SIZES[dimensions - 1])
        size = tuple(n * random.choice((1, 1, 2, 2, 3, 4, 9)) + (random.randrange(n) if uneven else 0) for n in local)
        if prod(size) <= MAX_ITEMS:
            return size, local


def pick_small_groups(random: Random, dimensions: int) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """So many that several share a box."""
    local = (random.choice((1, 1, 2, 4, 8)), random.choice((1, 1, 2, 3)), 1)[:dimensions]
    counts = (random.choice((5, 8, 19, 33, 70) if local[0] < 4 else (5, 8, 11)), random.choice((1, 2)), 1)
    return tuple(n * count for n, count in zip(local, counts)), local


def pick_scalars(random: Random, size: tuple[int, ...]) -> dict[str, float]:
    return {
        "n": max(1, random.choice((size[0], size[0] - 1, prod(size), prod(size) - 3, random.randrange(prod(size))))),
        "m": random.choice((1, 1, 2, 3, 4, 5, 7, 8)),
        "word": random.choice((0, 1, 6, 2**31, 2**32 - 1, random.getrandbits(32))),
        "wide": random.choice((0, -1, 10, 2**32, random.getrandbits(63))),
        "scale": random.choice((0, 1, -2, 0.1, 3.7)),
    }


def pick_launches(random: Random, features: set[str]) -> list[Launch]:
    """Each launch differs from the last in a few points, which a specialized variant's guard has to notice."""
    dimensions = random.choice((1, 1, 1, 2, 2, 3))
    offsets = HUGE_OFFSETS if "huge_offsets" in features else SMALL_OFFSETS if "offsets" in features else (0,)

    def pick() -> Launch:
        size, local = pick_geometry(random, dimensions, "uneven_groups" in features and random.random() < 0.7)
        if "small_groups" in features:
            size, local = pick_small_groups(random, dimensions)
        if "group_waits" in features:
            size = (local[0] * WAITING_GROUPS, *local[1:])
        return Launch(size, local, tuple(random.choice(offsets) for _ in size), pick_scalars(random, size),
                      random.choice(("apart", "same", "shifted")))

    launches = [pick()]
    for _ in range(random.choice((0, 0, 0, 1, 1, 1, 2))):
        last, fresh = launches[-1], pick()
        scalars = {name: random.choice((value, value, fresh.scalars[name])) for name, value in last.scalars.items()}
        launches.append(random.choice((fresh, replace(last, scalars=scalars), replace(last, overlap=fresh.overlap),
                                       replace(last, offset=fresh.offset, scalars=scalars))))
    return launches
