"""Code that looks like what an optimization wants, and breaks its precondition in one point. Each maker's
comment states the precondition."""
from dataclasses import replace

from aliases import INTEGERS, own_row
from expressions import condition, route_to, subscript, value
from scope import Array, Scope
from statements import BARRIER, may_meet, observed, traced
from tree import INT, UINT, ULONG, Node, Type, fixed, statement

ELEMENTS = (*INTEGERS, UINT, Type("float"), Type("double"))


def data(scope: Scope, type: Type, count: int) -> Array:
    return scope.program.allocate("global", type, count, is_zero=False)


def read(array: Array, at: str, pointer: str = "") -> Node:
    return observed(fixed(f"{pointer or array.name}[{at}]"), array.type)


def update(scope: Scope, place: str, type: Type) -> Node:
    operator = scope.pick(("=", "=", "+=" if type.is_float else "^="))
    return statement(f"{place} {operator} ", value(scope, type, depth=0), ";")


def wrapping_ramp(scope: Scope) -> str:
    """A multiple of an id that passes the top of a type in mid-vector, and what is then computed from it."""
    type = Type(scope.pick(("char", "uchar", "short", "ushort", "int", "int", "uint", "uint", "long", "ulong")))
    edge = 2 ** (type.bits - scope.pick((0, 1)))
    start = scope.pick((*[f"{edge - scope.pick((1, 3, 8, 13, 37, 100))}ul"] * 3, f"{edge - 1}ul - n", "word - 5",
                        "-3ul"))
    who = scope.pick(("x", "x", "id", "y", *["lx"] * scope.has("groups")))
    text = f"({type})({start} {scope.pick('++-')} (ulong){who} * {scope.pick((1, 1, 1, 2, 3, 16, 2 ** 28, 'm'))})"
    for _ in range(scope.pick((0, 1, 1, 2))):
        by, bound = scope.pick((2, 3, 8, 16, 100, 256)), f"({type})({scope.pick((0, 5, f'{edge - 9}ul', 'n'))})"
        text = scope.pick((f"({text} / {by})", f"({text} % {by})", f"({text} >> {by % 7})", f"({text} & -{by})",
                           f"({text} ^ {by})", f"({text} | {by})", f"({text} / m)", f"({text} % n)", f"({text} & word)",
                           f"min(({type}){text}, {bound})", f"max(({type}){text}, {bound})",
                           f"({text} < {bound} ? x : x + {by})", f"(({scope.pick(INTEGERS)}){text})"))
    return text


def wrap_index(scope: Scope) -> Node:
    """Shapes, guesses and 32-bit addresses: an index grows by a constant from item to item, and does not wrap."""
    cast, count = scope.pick((("uchar", 256), ("char", 256), ("ushort", 2 ** 16), ("short", 2 ** 16), ("", 300)))
    array, ramp = data(scope, scope.pick(ELEMENTS if count < 1000 else INTEGERS[:3]), count + 1), wrapping_ramp(scope)
    if not cast:
        return statement("{\n", read(array, scope.pick((f"(ulong){ramp} % 300", f"clamp((long){ramp}, 0l, 299l)",
                                                        f"((long){ramp} >> 24 & 255)"))), traced(f"(long){ramp} >> 9"),
                         "}")
    middle = f"({array.name} + {0 if cast[0] == 'u' else count // 2})"
    return statement("{\n", *(read(array, f"({cast}){ramp} + {k}", middle) for k in range(scope.pick((1, 2)))), "}")


def cancel_offsets(scope: Scope) -> Node:
    """32-bit addresses: the terms of an index may be regrouped, and a constant one is small."""
    total = scope.program.most("size")
    array = data(scope, scope.pick(ELEMENTS), total + 70000 * scope.chance(0.2))
    far, last = scope.pick((2 ** 31 - 7, 2 ** 31, 2 ** 32 - 5, 2 ** 30, 40000)), array.count - 1
    pointer, at = scope.pick((
        ("", f"(uint)id + {far}u - (uint)(m + {far}u) + m"), ("", "(uint)(id + word) - word"),
        ("", f"(long)id + {far}l * m - (long)m * {far}l"), (f"({array.name} + {last})", "-(int)id"),
        (f"({array.name} + id)", f"{array.count - total}"), (f"({array.name} + {last})", f"(int)((uint)id - {last}u)"),
        ("", f"((long)id << 32) + ({array.count - total}l << 32) >> 32"),
        ("", f"((long)id << 32) + {scope.pick(('m', '0xffffffffl', '(word & 0xffffffffl)'))} >> 32"),
        (f"({array.name} + {last})", f"(long)(-(ulong)id << 32) >> {scope.pick((32, 33))}")))
    return read(array, at, pointer)


def index_table_edge(scope: Scope) -> Node:
    """Permutes: a table fits some registers, may be read past its end, and is indexed upwards from its start."""
    type, length = scope.pick(ELEMENTS), scope.pick((1, 1, 2, 3))
    count = max(length + 1, scope.pick((16, 32, 64, 96, 128, 256, 512)) // type.size + scope.pick((-1, 0, 0, 1)))
    rows = count - length + 1
    array, origin = data(scope, type, count), scope.pick((0, 0, 1, rows // 2, rows - 1))
    mixed = scope.pick(("((uint)id * 2654435761u >> 9)", "trace", "((uint)id * 7)", "((uint)id / 2 + word)"))
    row = scope.pick((f"{mixed} % {rows}", f"min({mixed} & {2 ** rows.bit_length() - 1}, {rows - 1}u)",
                      f"{mixed} & {2 ** (rows.bit_length() - 1) - 1}", f"{mixed} & 1 ? {rows - 1} : 0",
                      f"{mixed} & 1023"))
    prologue, name = "", array.name
    if scope.chance(0.3):
        name, prologue = "table", \
            f"{type} table[{count}];\nfor (int k = 0; k < {count}; k++)\n    table[k] = {name}[k];\n"
    reads = [read(array, f"row + {k}", f"({name} + {origin})") for k in range(length)]
    guard = f"row < {rows - origin}" if "1023" in row else "1"
    return statement(f"{{\n{prologue}int row = (int)({row}) - {origin};\nif ({guard}) {{\n", *reads, "}\n}")


def bend_stride(scope: Scope) -> Node:
    """Guesses and stretches: neighbours' addresses lie evenly, or near each other."""
    total, stride = scope.program.most("size"), scope.pick((1, 2, 2, 3, 4))
    odd = scope.pick((fixed(f"(id == {scope.program.random.randrange(total)})"), fixed("(id >= n)"),
                      fixed("(id % 16 == 15)"),
                      fixed("(id >> 3 & 1)"), fixed("(x == width - 1)"), fixed("!!", condition(scope))))
    leap = scope.pick((1, total * stride, total * stride + 500) if stride > 1 else (total, total + 500))
    array = data(scope, scope.pick(ELEMENTS), total * stride + leap)
    at = scope.pick((f"id * {stride} + odd * {leap}", f"{array.count - 1} - id * {stride} - odd * {leap}"))
    access = scope.pick((read(array, at), update(scope, f"{array.name}[{at}]", array.type)))
    return statement("{\nint odd = ", odd, ";\nif ", scope.pick((fixed("(1)"), condition(scope))), " {\n", access,
                     "}\n}")


def shuffle_row(scope: Scope) -> Node:
    """Bundles, blends and row walks: accesses to one row may pass each other, and the gaps may be rewritten."""
    type, length = scope.pick(ELEMENTS), scope.pick((2, 3, 4, 5, 8, 9, 17))
    space, declaration, home = own_row(scope, type, length)
    other = "row"
    if space == "global" and scope.chance(0.5):
        other = f"({route_to(scope, home)} + id * {length})"

    def place(moves: bool) -> str:
        at = str(scope.program.random.randrange(length))
        moving = (f"(k + {scope.pick((0, 0, 1))}) % {length}", "k", f"{length - 1} - k") * 2 * moves
        return f"{scope.pick(('row', 'row', other))}[{scope.pick((at, at, at, at, f'(uint)m % {length}', *moving))}]"

    def access(moves: bool) -> Node:
        plain = scope.pick((observed(fixed(place(moves)), type), update(scope, place(moves), type),
                            statement(f"{place(moves)} = {place(moves)};")))
        return statement("if ", condition(scope, depth=0), " {\n", plain, "}") if scope.chance(0.15) else plain

    loops = scope.chance(0.4)
    trips = scope.pick((length, f"min(m + 4, {length})", f"id % {length + 1}")) if loops else 1
    return statement("{\n", declaration, f"for (int k = 0; k < {trips}; k++) {{\n",
                     *(access(loops) for _ in range(scope.pick((3, 5, 8)))),
                     f"}}\nfor (int k = 0; k < {length}; k++) {{\n",
                     observed(fixed("row[k]"), type), "}\n}")


def overlap_rows(scope: Scope) -> Node:
    """Masked windows: the rows of different lanes do not overlap. Here they do, and only some lanes store."""
    type, length = scope.pick(ELEMENTS), scope.pick((2, 2, 3, 4))
    array = data(scope, type, scope.program.most("size") + 8 + length)
    at = scope.pick(("id", "(id % 2 * 4 + id / 8 * 8 + id % 8 / 2)", "(id % 2 * 4 + id / 8 * 8 + id % 8 / 2)"))
    return statement(f"if (({at} + (uint)m) % {length} == 0) {{\n",
                     *(statement(f"{array.name}[{at} + {k}] = ", value(scope, type, depth=0), f" + ({type})id;")
                       for k in range(length)), "}") if scope.depth <= 1 and not scope.loops else fixed()


def choose_zero(scope: Scope) -> Node:
    """LLVM's minima and maxima: the two sides of a choice differ wherever they compare equal."""
    narrow, wide = scope.program.random.sample(("float", "double"), 2)
    test = scope.pick(("a < b", "a > b", "b < a"))
    return statement(f"{{\n{narrow} a = id & 1 ? -0.0f : id % 4, b = m * 0.0f;\n",
                     observed(fixed(f"{test} ? ({wide})b : ({wide})a"), Type(wide)), "}")


def share_vector_length(scope: Scope) -> Node | None:
    """Blends: no other work-item's store lies within a vector's length of a masked one."""
    if not may_meet(scope):
        return None
    type, stride = scope.pick(ELEMENTS), scope.pick((1, 2, 3))
    count = stride * scope.program.most("local")
    array = scope.program.allocate("local", type, count)
    places = scope.pick(([f"lid * {stride} + {k}" for k in range(stride)],
                         [f"(lid + {k}) % items * {stride} + {k}" for k in range(stride)],
                         [f"{k} * items + {scope.pick(('lid', 'items - 1 - lid'))}" for k in range(stride)]))
    stores = [statement("if ", condition(scope), " {\n", update(scope, f"{array.name}[{at}]", type), "}")
              for at in places]
    return statement(BARRIER, "\n", *stores, BARRIER, "\n",
                     *(read(array, f"lid * {stride} + {k}") for k in range(stride)), "")


def break_pack(scope: Scope) -> Node:
    """Packs: all components of a short vector get one operation that needs no mask, with operands in one order."""
    type = replace(scope.pick((UINT, Type("ushort"), Type("uchar"), Type("float"), ULONG)),
                   lanes=scope.pick((2, 4, 4, 8)))
    source, target = (data(scope, type, 2 * scope.program.most("size")) for _ in range(2))
    a, b = (f".s{lane:x}" for lane in scope.program.random.sample(range(type.lanes), 2))
    reverse = "".join(f"{lane:x}" for lane in reversed(range(type.lanes)))
    if scope.chance(0.3):
        divisors = ", ".join(scope.pick(("3", "7", "10", "m + 2")) for _ in range(type.lanes))
        return statement(f"if (id % 3 == 0)\n    {target.name}[id] = {source.name}[id] / ({type}){{{divisors}}};")
    flaw = scope.pick((f"c{a} = a{a} - b{a};", f"c{a} = a{b} + b{a};", f"c = a + b.s{reverse};", f"c{a} = c{b};",
                       f"if (id & 2) c{a} = 1;", f"c{a} += c{b};", f"{target.name}[id]{a} = c{b};",
                       f"c = c.s{reverse};"))
    other = scope.pick(("2 * id + 1", "id + 1", "m & 1"))
    return statement(f"{{\n{type} a = {source.name}[id], b = {source.name}[{other}];\n",
                     f"{type} c = a + b;\n{flaw}\n{target.name}[id] = c * ({type})(3) - {target.name}[id];\n}}")


def skip_endless_loop(scope: Scope) -> Node:
    """Full masks: every way leads to the return. Here one that nobody takes ends in a loop without an exit."""
    zeros = scope.program.allocate("global", UINT, scope.program.most("size")).name
    loop = scope.pick(("for (int k = 0; k < 9; k += m / 64)", "while (m > 0)", "for (;;)"))
    return statement(f"if ({zeros}[id])\n    {loop}\n        {zeros}[id] += 2;")


def mix_atomics(scope: Scope) -> Node:
    """Deferred and merged atomics: a buffer gets one operation with no result; places are all one, or all apart."""
    total = scope.program.most("size")
    cells = data(scope, UINT, 5 * total + 9)
    first, second = scope.program.random.sample(("add", "min", "max", "xor", "and", "or", "sub"), 2)

    def atomic(operation: str, at: str, type: Type = UINT) -> Node:
        return fixed(f"atomic_{operation}((global {type} *)&{cells.name}[{at}], ", value(scope, type, depth=0), ")")

    match scope.pick(("two", "signs", "result", "store", "many", *["local"] * 2 * may_meet(scope))):
        case "two":
            return statement(atomic(first, "id"), ";\n", atomic(second, "id"), ";")
        case "signs":
            return statement(atomic("min", "id"), ";\n", atomic("min", "id", INT), ";\n", atomic("min", "id"), ";")
        case "result":
            return statement(atomic(first, "id"), ";\n", observed(atomic(first, "id"), UINT), "")
        case "store":
            return statement(atomic(first, "id"), ";\n", update(scope, f"{cells.name}[id]", UINT), "")
        case "many":
            return statement("for (int k = 0; k < 5; k++)\n    ",
                             atomic(first, f"k * {total} + id / {scope.pick((1, 2, 5000))}", scope.pick((INT, UINT))),
                             ";")
    cells = scope.program.allocate("local", UINT, 2 * scope.program.most("local") + 256)
    at = scope.pick(("lid", "lid / 2", "lx", "ly", "lid * m / 8", "min((int)lid, 5)", "(uchar)(lid * 64)", "lid & ~4"))
    return statement(f"{BARRIER}\natomic_{first}(&{cells.name}[{at}], ", value(scope, UINT, depth=0),
                     f");\n{BARRIER}\n",
                     read(cells, "lid"), "")


def copy_block(scope: Scope) -> Node:
    """Copies: a struct is a few aligned pieces, and its source is not its target. Private arrays: they are small,
    accessed in one size, and their address stays at home."""
    type = scope.pick(INTEGERS)
    may_be_large = scope.program.most("size") < 100 and not scope.loops
    count = scope.pick((3, 7, 31, 32, 33, 70, *[16400 // type.size] * may_be_large))
    array = data(scope, type, count * scope.program.most("size"))
    own, at = f"((global block *){array.name})[id]", fixed("blocks[", subscript(scope, False, 2), "]")
    steps = [statement(at, f" = {own};"), statement(at, " = blocks[m & 1];"), statement(f"{own} = ", at, ";"),
             statement("blocks[id & 1] = (block){{0}};"),
             statement(at, ".at[", subscript(scope, False, count), "] ^= id;"),
             statement(f"{{\n{type} *ends[2] = {{blocks[0].at, blocks[1].at + {count - 1}}};\n",
                       "*ends[trace & 1] = id;\n}")]
    return statement(f"{{\ntypedef struct {{ {type} at[{count}]; }} block;\nblock blocks[2] = {{{own}}};\n",
                     *scope.program.random.sample(steps, 3),
                     observed(fixed("blocks[id / 2 & 1].at[", subscript(scope, False, count), "]"), type), "}")


def divide_closely(scope: Scope) -> Node:
    """Division through floating point: no quotient lies within a rounding error of a whole number."""
    type = scope.pick(INTEGERS)
    top = f"{2 ** (type.bits - (not type.is_unsigned)) - 1}ul"
    sign = "1" if type.is_unsigned else "(id & 4 ? -1 : 1)"
    return statement(f"{{\n{type} divisor = ((ulong)", value(scope, type, depth=1),
                     f" & {top}) >> (id & {type.bits - 1}) | 1;\n",
                     f"{type} dividend = ({top} / divisor * divisor - (id >> 1 & 1)) * {sign};\n",
                     observed(fixed("dividend / divisor"), type), observed(fixed("dividend % divisor"), type), "}")


def change_shared_value(scope: Scope) -> Node | None:
    """Crossings: a value that the group shares, or that can be computed again, is the same after the barrier."""
    if not may_meet(scope):
        return None
    array = scope.program.allocate("local", UINT, scope.program.most("local") + 1)
    kept = scope.pick((fixed(f"{array.name}[0]"), fixed(f"{array.name}[ly]"), fixed(f"{array.name}[lid / 8]"),
                       fixed(condition(scope), f" ? {array.name}[0] : m"), fixed("ly * m + lz")))
    return statement(f"{{\n{BARRIER}\nuint kept = ", kept,
                     f", trips = 0;\nwhile (trips < {scope.pick(('ly', 'lid / 16', 'm'))} % 3)\n",
                     f"    trips++;\nfor (int k = 0; k < {scope.pick(('1', '2', 'm'))}; k++) {{\n{BARRIER}\n",
                     f"{array.name}[lid] += lid + kept + 1;\n{BARRIER}\nuint fresh = {array.name}[0];\n",
                     traced("kept + trips"), scope.pick(("", "kept = fresh;\n", "if (lid & 1) kept = fresh;\n")),
                     "}\n}")


def carry_along_row(scope: Scope) -> Node | None:
    """Lanes along a work-item's own loop: no trip reads what a recent one has stored."""
    if scope.loops or scope.program.most("size") > 3000:
        return None
    type, length = scope.pick(INTEGERS), scope.pick((9, 40, 67))
    array = data(scope, type, (length + 40) * scope.program.most("size"))
    end, distance = scope.pick((length, f"min({length}, 9 * m)")), scope.pick((0, 1, -1, -3, -8, -17, 19))
    return statement(f"{{\nglobal {type} *row = {array.name} + id * {length + 40} + 20;\n{type} copy[{length + 1}];\n",
                     f"for (int k = 0; k <= {end}; k++)\n    copy[k] = row[k] * 3;\n",
                     f"for (int k = 0; k < {end}; k++)\n",
                     f"    row[k] = row[k + {distance}] + (copy[k] ^ copy[k + 1]);\n}}")


def clamp_neighbour(scope: Scope) -> Node | None:
    """Guesses under a mask: no active work-item's index is clamped."""
    if not may_meet(scope):
        return None
    count = scope.program.most("local")
    array = scope.program.allocate("local", UINT, count + 2)
    who = scope.pick(("lid", "lx", "ly"))
    low, high = scope.pick(("0", "1", "m % 3")), scope.pick((str(count), "min(m, 9)", "7"))
    at = scope.pick((f"max((int){who} - 1, {low})", f"min((int){who} + 1, {high})", f"({who} < 2 ? {low} : {who} - 2)"))
    guard = scope.pick((f"{who} > 0", f"{who} > 2", f"{who} < 6", f"{who} & 1", f"{who} > 2 && {who} < 6"))
    return statement(f"{{\nint near = {at};\n{BARRIER}\nif ({guard}) {{\n", read(array, f"near % {count + 2}u"),
                     read(array, f"min(near, {count + 1})"), f"}}\n{BARRIER}\n}}")


def share_index(scope: Scope) -> Node:
    """Shared indices: an inactive lane may load from where an active one does, and from nowhere else."""
    count, type = scope.pick((700, 1500)), scope.pick(ELEMENTS)
    arrays = [data(scope, type, 3 * count) for _ in range(2)]
    wild = f"(int)(((uint)id + word) * 2654435761u) >> {scope.pick((8, 18, 20))}"
    reads = [read(scope.pick(arrays), f"at + {scope.pick((0, 1, 2)) * count}") for _ in range(scope.pick((3, 5)))]
    return statement(f"{{\nint at = {wild};\nif (at >= 0 && at < {count} && ", condition(scope, depth=0), ") {\n",
                     *reads, "}\n}")


def space_narrow_rows(scope: Scope) -> Node | None:
    """Rows as words: a row of bytes or shorts is whole words, at any alignment, and the gap after it stays."""
    if scope.loops:
        return None
    type, length = Type(scope.pick(("char", "uchar", "short", "ushort"))), scope.pick((4, 8, 8, 16, 12))
    stride = length + scope.pick((1, 3, 4))
    array = data(scope, type, stride * scope.program.most("size"))
    places = [f"id * {stride} + {k}" for k in range(length)]
    return statement("if ", scope.pick((fixed("(1)"), condition(scope))), " {\n", *(read(array, at) for at in places),
                     *(f"{array.name}[{at}] = trace >> {k};\n" for k, at in enumerate(places)), "}")


def narrow_between_words(scope: Scope) -> Node:
    """Bytes and shorts in words: no operation carries into a word's other parts, and only the last is used."""
    type = Type(scope.pick(("char", "uchar", "short", "ushort")))
    lines: list[Node] = []
    for _ in range(scope.pick((1, 2, 4))):
        other = f"({type})({scope.pick(('trace >> 3', 'word * (uint)id', '(ulong)id * trace >> 5', '127', '-3'))})"
        step = scope.pick((*(f"{name}(part, {other})" for name in ("add_sat", "sub_sat", "min", "max")),
                           *(f"(uint)part {operator} {other}" for operator in "+-*^|"), "part >> 1"))
        lines += [statement(f"part = {step};"), *[traced("(int)part")] * scope.chance(0.1)]
    return statement(f"{{\n{type} part = trace + (uint)id * 2654435761u;\n", *lines,
                     observed(fixed("(int)part"), INT), "}")


NEAR_MISSES = (wrap_index, wrap_index, wrap_index, cancel_offsets, index_table_edge, index_table_edge, bend_stride,
               carry_along_row, clamp_neighbour, share_index, space_narrow_rows, narrow_between_words,
               shuffle_row, shuffle_row, share_vector_length, break_pack, mix_atomics,
               copy_block, overlap_rows, choose_zero, divide_closely, change_shared_value, skip_endless_loop)
