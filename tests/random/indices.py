"""Arithmetic on ids, sizes and loop counters, with bounds, so that it can index memory with no guard."""
from dataclasses import replace

from scope import Index, Program, Scope

LIMIT = 2**24  # far from any overflow


def define_ids(program: Program) -> tuple[Index, ...]:
    """Records in program.ids how each id is computed, and returns them all."""
    found = []

    def define(name: str, text: str, low: int, high: int, uniform: bool, weight: int = 1) -> None:
        program.ids[name] = text
        found.extend([Index(name, low, high, uniform)] * weight)

    def largest(field: str, dimension: int) -> int:
        return program.most(field, slice(dimension, dimension + 1))

    dimensions, groups = len(program.launches[0].size), "groups" in program.features
    for d, (axis, extent) in enumerate(zip("xyz", ("width", "height", "depth"))):
        used = int(d < dimensions)
        text = f"get_global_id({d})" + (f" - get_global_offset({d})" if largest("offset", d) * used else "")
        define(axis, text, 0, largest("size", d) - 1, False, used * (4 if d == 0 else 2))
        define(extent, f"get_global_size({d})", 1, largest("size", d), True, used)
        define(f"l{axis}", f"get_local_id({d})", 0, largest("local", d) - 1, False, used * groups * 2)
        define(f"l{extent}", f"get_local_size({d})", 1, largest("local", d), True, used * groups)
        define(f"group_{axis}", f"get_group_id({d})", 0, largest("groups", d) - 1, True, used * groups)
        if used and 0 < largest("offset", d) < LIMIT:
            define(f"g{axis}", f"get_global_id({d})", 0, largest("offset", d) + largest("size", d) - 1, False, 2)

    def linear(builtin: str, x: str, y: str, z: str, width: str, height: str) -> str:
        by_hand = (x, f"{y} * {width} + {x}", f"({z} * {height} + {y}) * {width} + {x}")[dimensions - 1]
        return program.random.choice((by_hand, by_hand, builtin))

    most = program.most
    define("id", linear("get_global_linear_id()", "x", "y", "z", "width", "height"), 0, most("size") - 1, False, 2)
    define("lid", linear("get_local_linear_id()", "lx", "ly", "lz", "lwidth", "lheight"), 0, most("local") - 1, False,
           groups)
    define("total", " * ".join(("width", "height", "depth")[:dimensions]), 1, most("size"), True)
    define("items", " * ".join(("lwidth", "lheight", "ldepth")[:dimensions]), 1, most("local"), True, groups)
    define("group", "(group_z * get_num_groups(1) + group_y) * get_num_groups(0) + group_x", 0, most("groups") - 1,
           True, 0)
    for name, argument in (("limit", "n"), ("few", "m")):
        define(name, argument, 1, int(max(launch.scalars[argument] for launch in program.launches)), True, 2)
    return tuple(found)


def constant(value: int) -> Index:
    return Index(str(value), value, value)


def combine(left: Index, operator: str, right: Index) -> Index:
    corners = [{"+": a + b, "-": a - b, "*": a * b}[operator]
               for a in (left.low, left.high) for b in (right.low, right.high)]
    return Index(f"({left.text} {operator} {right.text})", min(corners), max(corners), left.uniform and right.uniform)


def clamped(scope: Scope, value: Index, high: int) -> Index:
    cast = f"({scope.program.index_type.replace('size_t', 'ulong')})"
    text = scope.pick((f"clamp({cast}{value.text}, {cast}0, {cast}{high})",
                       f"min(max({cast}{value.text}, {cast}0), {cast}{high})",
                       f"({value.text} < 0 ? 0 : {value.text} > {high} ? {high} : {value.text})"))
    return Index(text, 0, high, value.uniform)


def divided(scope: Scope, value: Index) -> Index:
    """An operation whose bounds are known only for operands that are not negative."""
    positive = [index for index in scope.indices if index.low > 0 and index.uniform]
    by = scope.pick(positive) if scope.chance(0.4) else constant(scope.pick((2, 3, 4, 5, 8, 16, 24, 32, 100)))
    bits = scope.pick((1, 2, 3, 4, 5, 7, 8, 15, 16, 31, 48))
    ones = 2 ** max(value.high, bits).bit_length() - 1
    text, high = scope.pick(((f"/ {by.text}", value.high // by.low), (f"% {by.text}", min(value.high, by.high - 1)),
                             (f"% {by.text}", min(value.high, by.high - 1)), (f"^ {bits}", ones), (f"| {bits}", ones),
                             (f"& {bits}", bits), (f"& ~{bits}", value.high),
                             (f">> {bits % 5}", value.high >> bits % 5), (f"<< {bits % 3}", value.high << bits % 3)))
    return Index(f"({value.text} {text})", 0, high, value.uniform)


def grown(scope: Scope, value: Index, other: Index) -> Index:
    small = constant(scope.pick((1, 1, 2, 2, 3, 4, 4, 5, 8, 16, 17)))
    match scope.pick("add add row scale shift reverse subtract divide divide clamp wrap".split()):
        case "add":
            return combine(value, "+", other)
        case "row":
            return combine(combine(other, "*", scope.pick([i for i in scope.indices if i.uniform])), "+", value)
        case "scale":
            return combine(value, "*", small)
        case "shift":
            return combine(value, scope.pick("+-"), small)
        case "reverse":
            return combine(constant(max(value.high, 0)), "-", value)
        case "subtract":
            return combine(value, "-", other)
        case "divide" if value.low >= 0:
            return divided(scope, value)
        case "wrap":
            name, low = scope.pick((("uchar", 0), ("char", -128)))
            text = f"({scope.program.index_type})({name})({value.text} + {scope.pick((0, 100, 123, 250))})"
            return replace(value, text=text, low=low, high=low + 255)
    return clamped(scope, value, max(1, value.high - scope.pick((0, 1, 2, 9))))


def index(scope: Scope, uniform: bool, depth: int = 2) -> Index:
    if depth == 0 or scope.chance(0.3):
        return scope.pick([known for known in scope.indices if known.uniform or not uniform])
    value = index(scope, uniform, depth - 1)
    result = grown(scope, value, index(scope, uniform or scope.chance(0.6), depth - 1))
    return result if -LIMIT < result.low and result.high < LIMIT else value


def natural_index(scope: Scope, uniform: bool, depth: int = 2) -> Index:
    value = index(scope, uniform, depth)
    return value if value.low >= 0 else combine(value, "+", constant(-value.low))


def index_below(scope: Scope, uniform: bool, count: int) -> Index:
    value = natural_index(scope, uniform)
    if value.high < count:
        return value
    if scope.chance(0.3):
        return clamped(scope, value, count - 1)
    return Index(f"({value.text} % {count})", 0, count - 1, value.uniform)
