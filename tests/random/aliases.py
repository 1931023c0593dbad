"""One piece of memory reached in several ways: by other types, by parts, and through other pointers."""
from dataclasses import replace

from expressions import bits_of, condition, route_to, subscript, value
from scope import Array, Scope
from statements import ATOMICS, BARRIER, may_meet, observed, traced
from tree import INT, UINT, ULONG, Node, Type, expression, fixed, statement

INTEGERS = tuple(map(Type, "uchar short ushort int uint long ulong".split()))


def own_row(scope: Scope, type: Type, count: int) -> tuple[str, str, Array]:
    """Declares `row`, memory of a work-item's own. Gives its address space, the declaration, and where it lies."""
    space = scope.pick(("private", "global", "local" if scope.has("groups") else "global"))
    if space == "private":
        return space, f"{type} row[{count}] __attribute__((aligned(16))) = {{1, 2}};\n", Array("row", type, count)
    owner, most = ("id", "size") if space == "global" else ("lid", "local")
    array = scope.program.allocate(space, type, count * scope.program.most(most), is_zero=False)
    return space, f"{space} {type} *row = {array.name} + {owner} * {count};\n", array


def pun(scope: Scope) -> Node:
    """Writes and reads 32 bytes through pointers to different types."""
    home = scope.pick(INTEGERS)
    space, declaration, _ = own_row(scope, home, 32 // home.size)

    def place(type: Type, at: str = "") -> Node:
        if space == "private" and not at and type.lanes == 1 and scope.chance(0.1):
            return expression(type, f"*({type} *)((char *)row + (", subscript(scope, False, 33 - type.size), "))")
        index = f"({at}) % {32 // type.size}" if at else subscript(scope, False, 32 // type.size)
        return expression(type, f"(({space} {type} *)row)[", index, "]")

    def access(at: str = "") -> Node:
        type = scope.pick((*INTEGERS, home, home, home, Type("float"), Type("double"), Type("ushort", 4)))
        if scope.chance(0.35):
            return observed(fixed(*place(type, at).parts), type)
        source = INT if type.is_float else type  # never a NaN, whose bits are free
        operator = "=" if type.is_float else scope.pick(("=", "=", "^="))
        return statement(*place(type, at).parts, f" {operator} ", value(scope, source, depth=1), ";")

    def accesses() -> Node:
        if scope.chance(0.6):
            return access(scope.pick(("", "", "0", "31")))
        return statement(f"for (int k = 0; k < {scope.pick(('m', '4', 'id % 7'))}; k++) {{\n",
                         *(access(scope.pick(("k", "k ^ 1", "0", ""))) for _ in range(scope.pick((1, 2, 3)))), "}")

    last = scope.pick((home, UINT, ULONG))
    return statement("{\n", declaration, *(accesses() for _ in range(scope.pick((2, 3, 5)))),
                     f"for (int k = 0; k < {32 // last.size}; k++) {{\n",
                     observed(fixed(*place(last, "k").parts), last), "}\n}")


def misalign(scope: Scope) -> Node:
    """Reads and writes at offsets that are no multiple of the type's size."""
    home, type = scope.pick((UINT, ULONG)), scope.pick((UINT, ULONG, Type("uint", 4)))
    space, declaration, _ = own_row(scope, home, 32 // home.size)
    step = 4 if type.lanes > 1 else scope.pick((1, 2))

    def place() -> Node:
        return fixed(f"MISALIGNED({space}, {type}, row, {step} * (", subscript(scope, False, (32 - type.size) // step),
                     "))")

    return statement("{\n", declaration, place(), " ^= ", value(scope, type, depth=1), ";\n", observed(place(), type),
                     observed(fixed("row[", subscript(scope, False, 32 // home.size), "]"), home), "}")


def read_unset(scope: Scope) -> Node | None:
    """Outside loops, where no element can be left from an earlier trip."""
    if scope.loops or scope.depth > 1:
        return None
    count = scope.pick((3, 8, 50))
    return statement(f"{{\nuint partly[{count}] UNSET;\npartly[(id + word) % {count}u] = ", value(scope, UINT, depth=0),
                     ";\n", traced(f"partly[(id * 5 + m) % {count}u]"), "}")


def stray_far(scope: Scope) -> Node:
    """Chooses between pointers that lie far outside their buffers, and indexes back into them."""
    type, far = scope.pick(INTEGERS), f"((long)(word | 1) << {scope.pick((20, 31))})"
    first, second = (scope.program.allocate("global", type, scope.program.most("size"), is_zero=False).name
                     for _ in range(2))
    return statement(f"{{\nglobal {type} *p = ", condition(scope), f" ? {first} - {far} : {second} - {far};\n",
                     traced(f"p[{far} + id]"), "}")


def store_components(scope: Scope) -> Node:
    """Different work-items store to the components of one vector."""
    type = replace(scope.pick_type(), lanes=scope.pick((2, 3, 4, 4, 8, 16)))
    is_local = may_meet(scope) and scope.chance(0.3)
    who, most = ("lid", scope.program.most("local")) if is_local else ("id", scope.program.most("size"))
    array = scope.program.allocate("local" if is_local else "global", type, most)
    lanes = scope.program.random.sample(range(type.lanes), type.lanes)
    splits: list[list[str]] = [[f".s{lane:x}" for lane in lanes[:4]], []]
    if type.lanes > 3:
        splits += [[".lo", ".hi"], [".even", ".odd"], [f".s{lanes[0]:x}{lanes[1]:x}", f".s{lanes[2]:x}{lanes[3]:x}"]]
    parts = scope.pick([*splits, splits[1]])
    sharers = len(parts) or type.lanes
    vector, part = scope.pick(((f"{who} / {sharers}", f"{who} % {sharers}"),
                               (f"{who} % {-(-most // sharers)}", f"{who} / {-(-most // sharers)}")))
    operator = scope.pick(("=", "=", "+=" if type.is_float else "^="))
    stores = [statement(f"if ({part} == {i})\n    {array.name}[{vector}]{name} {operator} ",
                        value(scope, type.scalar, depth=1), ";") for i, name in enumerate(parts)]
    stores = stores or [statement(f"{array.name}[{vector}][{part}] {operator} ", value(scope, type.scalar), ";")]
    if not is_local:
        return statement("{\n", *stores, "}")
    return statement(BARRIER, "\n", *stores, BARRIER, "\n", traced(bits_of(f"{array.name}[{vector}]", type)))


def store_narrowed(scope: Scope) -> Node:
    """Truncates and stores under a mask that tuning makes constant, often with one lane."""
    narrow, wide = map(Type, scope.pick((("uchar", "uint"), ("uchar", "ushort"), ("short", "int"), ("char", "long"),
                                         ("ushort", "ulong"), ("uint", "ulong"), ("float", "double"))))
    total, stride = scope.program.most("size"), scope.pick((1, 1, 1, 2))
    source, target = (scope.program.allocate("global", type, count, is_zero=False)
                      for type, count in ((wide, total), (narrow, total * stride)))
    who, size = scope.pick((("x", "width"),
                            *(("lx", "lwidth"), ("lx", "lwidth"), ("lid", "items")) * scope.has("groups")))
    lane = scope.pick((0, 0, 1, 3, 7, 15))
    mask = scope.pick((f"{who} == 0", f"{who} == {lane}", f"{who} == {size} - 1", f"{who} % 16 == {lane}",
                       f"({who} & 7) == {lane % 8}", f"{who} < {lane + 1}", f"{who} != {lane}", f"{who} & 1"))
    loaded = f"{source.name}[id]"
    stored = scope.pick((fixed(f"{loaded} * ({wide})(id % 3u)"), fixed(loaded), fixed(f"{loaded} - ({wide})0"),
                         fixed(f"{loaded} + ", value(scope, wide, depth=0)) if wide.is_float else
                         fixed(f"(ulong){loaded} * ", value(scope, wide, depth=1))))
    return statement(f"if ({mask})\n    {target.name}[id * {stride}] = ", stored, ";")


def align_pointer(scope: Scope) -> Node:
    """Rounds a pointer that a loop carries."""
    type, alignment, row = scope.pick(INTEGERS[:5]), scope.pick((4, 4, 8, 16, 64)), scope.pick((1, 3, 16, 32))
    count = -(-(scope.program.most("size") * row + 1400) // 128) * 128  # so that the buffer is aligned anywhere
    array = scope.program.allocate("global", type, count, is_zero=False)
    step, pointer = scope.pick((1, 1, 2, 5)), f"global const {type} *"
    rounded = scope.pick((f"__builtin_align_up(p + {step}, {alignment})",
                          f"__builtin_align_up(p, {alignment}) + {step}",
                          f"__builtin_align_down(p - {step}, {alignment})",
                          f"({pointer})((ulong)(p + {step}) + {alignment - 1} & -{alignment}ul)"))
    trips = scope.pick(("m", "3", "id % 5", "(word & 7)", "small_table[m & 2]"))
    return statement(f"{{\n{pointer}p = {array.name} + 700 + id * {row};\nfor (int k = 0; k < {trips}; k++) {{\n",
                     traced(scope.pick(("*p", "p[1]"))), f"p = {rounded};\n}}\n",
                     scope.pick((fixed(), traced("*p"), traced(f"p - {array.name}"))), "}")


def read_back(scope: Scope) -> Node:
    """Updates a cell by an atomic whose result is dropped, and reads it through another pointer."""
    is_shared = may_meet(scope) and scope.chance(0.3)
    cells = scope.program.allocate("global", UINT, scope.program.most("size"), is_zero=False)
    at, operation = "group" if is_shared else "id", scope.pick((*ATOMICS, "add", "add", "add", "sub", "and"))
    writer, reader = scope.pick(((cells.name, route_to(scope, cells)),) * 5 + ((route_to(scope, cells), cells.name),))
    update = statement(f"atomic_{operation}(&{writer}[{at}], ", value(scope, UINT, depth=1), ");")
    update = scope.pick((update, update, fixed("if ", condition(scope), " {\n", update, "}\n")))
    meeting = f"{BARRIER}\n" * is_shared
    return statement("{\n", meeting, update, meeting, traced(f"{reader}[{at}]"), "}")


def pass_pointer(scope: Scope) -> Node:
    """Stores through one pointer between a store and a load through another."""
    type = scope.pick(INTEGERS)
    cells = scope.program.allocate("global", type, 2 * scope.program.most("size"), is_zero=False)
    other, declaration = route_to(scope, cells), ""
    if scope.chance(0.4):  # kept in memory on the way
        space = scope.pick(("private", "local" if scope.has("groups") else "private"))
        holder = "holder[id & 1]" if space == "private" else \
            f"{scope.program.allocate('local', ULONG, scope.program.most('local')).name}[lid]"
        declaration = "ulong holder[2];\n" * (space == "private") + f"{holder} = (ulong){cells.name};\n"
        other = f"((global {type} *){holder})"
    accesses = [statement(f"{scope.pick((cells.name, other))}[2 * id + {scope.pick(('0', '0', '1', '(k & 1)'))}] ",
                          scope.pick(("= ", "^= ")), value(scope, type, depth=0), ";") for _ in range(3)]
    return statement("{\n", declaration, f"for (int k = 0; k < {scope.pick(('1', 'm', 'id % 3'))}; k++) {{\n",
                     *accesses,
                     traced(f"{scope.pick((cells.name, other))}[2 * id]"), "}\n}")


ALIASES = {"punning": (pun, pun, misalign), "unset_arrays": (read_unset,),
           "components": (store_components,), "narrow_stores": (store_narrowed,),
           "aligned_pointers": (align_pointer, stray_far), "read_back": (read_back,), "routes": (pass_pointer,)}
