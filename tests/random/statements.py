"""Random statements. Every loop ends, barriers are reached by whole groups, and no two work-items race."""
from dataclasses import replace
from typing import Callable, Sequence

from expressions import Makers, bits_of, condition, owned_place, private_place, subscript, value
from idioms import IDIOMS
from indices import index, natural_index
from scope import Array, Index, Scope, Target, Variable
from tree import INT, UINT, ULONG, Node, Type, expression, fixed, listed, statement

MAX_DEPTH, MAX_LOOPS, MAX_TRIPS = 4, 3, 8
COUNTERS = 16  # for each atomic operation
ATOMICS = ("add", "xor", "min", "max", "or")
BARRIER = "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);"
RECORD_FIELDS = {"tag": Type("char"), "weight": Type("float"), "key": ULONG, "pair": Type("uint", 2)}


def declare_variable(scope: Scope) -> tuple[Node, Scope]:
    declared = Variable(scope.program.fresh_name("v"), scope.pick_type(), scope.chance(0.25))
    node = statement(f"{declared.type} {declared.text} = ", value(scope, declared.type, declared.uniform, 1), ";")
    return node, replace(scope, variables=(*scope.variables, declared))


def declare_array(scope: Scope) -> tuple[Node, Scope]:
    name = scope.program.fresh_name("a")
    if scope.has("mixed_sizes") and scope.chance(0.5):
        views = [Array(f"{name}.as_{type}", type, 32 // type.size)
                 for type in (UINT, Type("uchar"), Type("short"), ULONG, Type("uint", 4))]
        members = " ".join(f"{view.type} as_{view.type}[{view.count}];" for view in views)
        head, tail = f"union {{ {members} }} {name} = {{{{", "}};"
    else:
        views = [Array(name, scope.pick_type(), scope.pick((2, 3, 4, 8, 13, 40)))]
        head, tail = f"{views[0].type} {name}[{views[0].count}] = {{", "};"
    node = statement(head, listed([value(scope, views[0].type, depth=0) for _ in range(2)]), tail)
    return node, replace(scope, arrays=(*scope.arrays, *views))


def declare_record(scope: Scope) -> tuple[Node, Scope]:
    name = scope.program.fresh_name("r")
    fields = [fixed(f".{field} = ", value(scope, type, depth=0)) for field, type in RECORD_FIELDS.items()]
    return statement(f"record {name} = {{", listed(fields), "};"), replace(
        scope, records=(*scope.records, name), arrays=(*scope.arrays, Array(f"{name}.list", Type("ushort"), 3)),
        variables=(*scope.variables, *(Variable(f"{name}.{field}", type) for field, type in RECORD_FIELDS.items())))


def declaration(scope: Scope) -> tuple[Node, Scope]:
    kinds = [declare_variable] * 4 + [declare_array] * 2 * scope.has("arrays") + [declare_record] * scope.has("structs")
    return scope.pick(kinds)(scope)


def traced(bits: str) -> Node:
    """Adds to a hash that the kernel stores, so that a wrong value or path is seen."""
    return statement(f"trace = trace * 31 + (uint)({bits});")


def folded(text: str, type: Type) -> str:
    bits = bits_of(text, type)
    return f"({bits}) ^ ({bits}) >> 32" if type.bits == 64 else bits


def observed(result: Node, type: Type | None = None) -> Node:
    type = type or result.type
    assert type
    return statement(f"{{\n{type} outcome = ", result, ";\n", traced(folded("outcome", type)), "}")


def observe(scope: Scope, outer: Scope) -> list[Node]:
    """Traces what was declared since `outer`."""
    return [traced(folded(known.text, known.type)) for known in scope.variables[len(outer.variables):]] + [
        statement(f"for (int k = 0; k < {array.count}; k++) {{\n", traced(folded(f"{array.name}[k]", array.type)), "}")
        for array in scope.arrays[len(outer.arrays):] if scope.chance(0.5)]


def block(outer: Scope, length: int = 0, declarations: int = 0,
          including: Sequence[Callable[[Scope], Node | None]] = ()) -> Node:
    scope, nodes = replace(outer, depth=outer.depth + 1), []
    for _ in range(declarations or scope.pick((0, 0, 0, 1))):
        node, scope = declaration(scope)
        nodes.append(node)
    declared = len(nodes)
    for _ in range(length or scope.pick((1, 1, 2, 2, 3))):
        scope.program.budget -= 1
        may_nest = scope.depth <= MAX_DEPTH and scope.program.budget > 0
        special = {} if scope.in_helper else scope.program.makers
        nodes.append(scope.first_made(SIMPLE | COMPOUND | special if may_nest else SIMPLE))
    for maker in including:
        nodes.insert(scope.program.random.randint(declared, len(nodes)), maker(scope) or fixed())
    return fixed(*nodes, *observe(scope, outer))


def narrowed(scope: Scope, uniform: bool) -> Scope:
    return replace(scope, convergent=scope.convergent and uniform)


def with_jumps(scope: Scope, *jumps: str) -> Scope:
    kept = [target for target in scope.targets if target.jump not in jumps]
    return replace(scope, targets=(*kept, *(Target(jump, scope.convergent) for jump in jumps)))


def wants_uniform(scope: Scope) -> bool:
    return scope.chance(0.6 if scope.convergent and scope.program.shared else 0.35)


def pick_variable(scope: Scope, type: Type | None = None) -> Variable | None:
    known = [known for known in scope.variables
             if known.writable and (scope.convergent or not known.uniform) and type in (None, known.type)]
    return scope.pick(known) if known else None


def assignment(scope: Scope, place: Node | None, uniform: bool = False) -> Node | None:
    if not place or not place.type:
        return None
    type = place.type
    if type.lanes > 1 and scope.chance(0.3):
        place, type = fixed(place, f".s{scope.program.random.randrange(type.lanes):x}"), type.scalar
    may_add = type.is_float or type.is_unsigned
    operator = scope.pick(("=", "=", "+=" if may_add else "^=", "-=" if type.is_float else "^="))
    return statement(*place.parts, f" {operator} ", value(scope, type, uniform), ";")


# Each maker gives a statement, or None if it has none to offer here.

def set_variable(scope: Scope) -> Node | None:
    known = pick_variable(scope)
    if not known:
        return None
    return assignment(scope, expression(known.type, known.text), known.uniform or scope.chance(0.15))


def set_element(scope: Scope) -> Node | None:
    return assignment(scope, private_place(scope))


def store(scope: Scope) -> Node | None:
    return assignment(scope, owned_place(scope))


def store_through_choice(scope: Scope) -> Node | None:
    first, second = (scope.pick((private_place, owned_place))(scope) for _ in range(2))
    if not scope.has("pointers") or not first or not second or first.type != second.type or not first.type:
        return None
    pointer = f"({first.type} *)&" if scope.has("generic") else "&"
    if pointer == "&" and str(first)[0] != str(second)[0]:  # A name's first letter tells its address space.
        return None
    return statement("*(", condition(scope), f" ? {pointer}", *first.parts, f" : {pointer}", *second.parts, ") = ",
                     value(scope, first.type), ";")


def copy_record(scope: Scope) -> Node | None:
    if not scope.records:
        return None
    to, first, second = (scope.pick(scope.records) for _ in range(3))
    return statement(f"{to} = ", condition(scope), f" ? {first} : {second};")


def mark(scope: Scope) -> Node:
    return traced(index(scope, scope.chance(0.5), 1).text)


def jump(scope: Scope) -> Node | None:
    possible = [target for target in scope.targets if scope.convergent or not target.convergent]
    if not possible:
        return None
    target = scope.pick(possible)
    is_return = target.jump.startswith("return")
    if is_return and scope.chance(0.5):
        return None
    leaving = "result[id] = trace;\n" if is_return and not scope.in_helper else ""
    return statement("if ", condition(scope, target.convergent or scope.chance(0.2)), " {\n", mark(scope),
                     f"{leaving}{target.jump};\n}}")


def atomic(scope: Scope) -> Node | None:
    """Only results that do not depend on the order are used."""
    if not scope.has("atomics") or scope.in_helper:
        return None
    if scope.open_array and scope.open_atomic:
        name, operation = scope.open_array.name, scope.open_atomic
        address = fixed(f"&{name}[", subscript(scope, False, scope.open_array.count), "]")
    else:
        operation = scope.pick(ATOMICS)
        address = fixed(f"&counters[{ATOMICS.index(operation) * COUNTERS} + ", subscript(scope, False, COUNTERS), "]")
    operand = value(scope, UINT, depth=1)
    if operation == "add" and scope.chance(0.3):
        return statement("for (uint seen = 0, old; (old = atomic_cmpxchg(", address, ", seen, seen + ", operand,
                         ")) != seen;) {\nseen = old;\n}")
    if not scope.open_atomic and scope.chance(0.25):
        return statement("{\nuint ticket = atomic_add(&tickets[0], 3);\natomic_add(&tickets[1], ticket * ticket);\n}")
    return statement(f"atomic_{operation}(", address, ", ", operand, ");")


def collective(scope: Scope) -> Node | None:
    known = pick_variable(scope, scope.pick((UINT, UINT, INT, ULONG)))
    if not (scope.has("collectives") and scope.convergent and known) or scope.in_helper:
        return None
    operation = scope.pick(("min", "max", "add" if known.type.is_unsigned else "max"))
    operand, origin = value(scope, known.type, depth=1), ", 0" * len(scope.program.launches[0].size)
    calls = [fixed(f"work_group_reduce_{operation}(", operand, ")"),
             fixed("work_group_broadcast(", operand, origin, ")"),
             fixed(f"!work_group_{scope.pick(('any', 'all'))}(", condition(scope), ")")]
    if not known.uniform:
        calls += [fixed(f"work_group_scan_{kind}_{operation}(", operand, ")") for kind in ("inclusive", "exclusive")]
    return statement(f"{known.text} = ", scope.pick(calls), ";")


def may_meet(scope: Scope) -> bool:
    """Whether the whole group comes here."""
    return scope.convergent and scope.has("groups") and not scope.has("divergent_return") and not scope.in_helper


def may_synchronize(scope: Scope) -> bool:
    return scope.convergent and bool(scope.program.shared) and not scope.in_helper


def barrier(scope: Scope) -> Node | None:
    return statement(BARRIER) if may_synchronize(scope) else None


def exchange(scope: Scope) -> Node | None:
    """Opens a shared array to writes between two barriers. Only a return may skip the second."""
    if not may_synchronize(scope) or scope.open_array:
        return None
    array = scope.pick(scope.program.shared)
    inner = replace(scope, open_array=array, targets=tuple(t for t in scope.targets if t.jump == "return"))
    if array.type == UINT and scope.has("atomics") and scope.chance(0.5):
        inner = replace(inner, open_atomic=scope.pick(ATOMICS + ("add",) * 3))
        first = atomic(inner)
    else:
        inner = replace(inner, open_place=scope.pick(("lid", "lid", "lid + 1", "2 * lid", "items - 1 - lid", "lid ^ 1",
                                                      "(lx * ldepth + lz) * lheight + ly", "(lid + few) % items")))
        first = assignment(inner, expression(array.type, f"{array.name}[{inner.open_place}]"))
    rest = block(inner) if scope.chance(0.4) else fixed()
    return statement(BARRIER, "\n{\n", first or "", rest, "}\n", BARRIER, "\n",
                     traced(bits_of(f"{array.name}[(lid + {scope.pick((1, 2, 17))}) % items]", array.type)))


def tree_reduction(scope: Scope) -> Node | None:
    if not may_synchronize(scope) or scope.open_array:
        return None
    array = scope.pick(scope.program.shared)
    header, guard, own = scope.pick((("s = items / 2; s > 0; s >>= 1", "lid < s", "lid"),
                                     ("s = 1; s < items; s *= 2", "lid % (2 * s) == 0", "lid"),
                                     ("s = 1; s < items; s *= 2", "2 * s * lid < items", "2 * s * lid")))
    operator = "+=" if array.type.is_float or array.type.is_unsigned else "^="
    return statement(f"{BARRIER}\nfor ({scope.program.index_type} {header}) {{\nif ({guard})\n"
                     f"    {array.name}[{own}] {operator} {array.name}[{own} + s];\n{BARRIER}\n}}")


def call_helper(scope: Scope) -> Node | None:
    known = pick_variable(scope)
    if not scope.has("helpers") or scope.in_helper or not known or known.uniform:
        return None
    name = scope.program.fresh_name("helper")
    parameters = Variable("first", known.type), Variable("second", scope.pick_type())
    leave = "return *caller_trace = trace, first"
    inner = Scope(scope.program, parameters, tuple(i for i in scope.indices if i.text in scope.program.ids),
                  targets=(Target(leave, False),), convergent=False, depth=2, loops=scope.loops, in_helper=True)
    scope.program.helpers.append(fixed(
        f"{known.type} {name}({known.type} first, {parameters[1].type} second, uint *caller_trace, int n, int m)",
        fixed("uint trace = *caller_trace;\n", block(inner, 3), f"{leave};\n")))
    return statement(f"{known.text} = {name}(", listed([value(scope, p.type, depth=1) for p in parameters]),
                     ", &trace, n, m);")


def branch(scope: Scope) -> Node:
    uniform = wants_uniform(scope)
    arms = [block(narrowed(scope, uniform)) for _ in range(scope.pick((1, 2)))]
    otherwise = fixed("} else {\n", arms[1]) if arms[1:] else fixed()
    node = statement("if ", condition(scope, uniform), " {\n", arms[0], otherwise, "}")
    node.stand_ins = arms
    return node


def switch(scope: Scope) -> Node | None:
    if not scope.has("switch"):
        return None
    uniform = wants_uniform(scope)
    inner = with_jumps(narrowed(scope, uniform), "break")
    labels = scope.program.random.sample(["default", *(f"case {i}" for i in range(5))], scope.pick((2, 3, 4)))
    cases = [statement(f"{label}: {{\n", block(inner, 1), scope.pick(("break;\n", "break;\n", "")), "}")
             for label in labels]
    return statement("switch (", subscript(scope, uniform, 5, 1), ") {\n", *cases, "}")


def loop_bounds(scope: Scope, uniform: bool) -> tuple[Index, Node, int, str]:
    """The start, the end, a bound on the end, and the step."""
    start = natural_index(scope, uniform, 1) if scope.chance(0.4) else Index("0", 0, 0)
    if scope.chance(0.35):
        trips = scope.pick((2, 3, 5, MAX_TRIPS))
        length = subscript(scope, uniform, trips + 1, 1)
        return start, fixed(f"{start.text} + ({scope.program.index_type})(", length, ")"), start.high + trips, "1"
    end = natural_index(scope, uniform or scope.chance(0.5), 1)
    step = end.high // MAX_TRIPS + 1
    smallest = {"width": min(launch.size[0] for launch in scope.program.launches)}
    if scope.has("groups") and not scope.has("uneven_groups"):
        smallest["lwidth"] = min(launch.local[0] for launch in scope.program.launches)
    strides = [name for name, size in smallest.items() if 2 * size >= step]
    return start, fixed(end.text), end.high, scope.pick([str(step), *strides])


def loop(scope: Scope) -> Node | None:
    if scope.loops == MAX_LOOPS:
        return None
    uniform = wants_uniform(scope)
    start, end, high, step = loop_bounds(scope, uniform)
    name, type = scope.program.fresh_name("i"), scope.program.index_type
    # A loop with uniform bounds may still be left by some work-items and not others.
    inner = narrowed(scope, uniform and scope.chance(0.7))
    counter = Index(name, 0, max(high, start.high), start.uniform)
    inner = replace(with_jumps(inner, "break", "continue"), loops=scope.loops + 1,
                    indices=(*scope.indices, *[counter] * 6))
    body, first, test = block(inner), f"{type} {name} = {start.text}", fixed(f"{name} < ", end)
    match scope.pick(("for", "for", "for", "down", "while", "do", *["entered"] * scope.has("goto"))):
        case "down":
            return statement(f"for (int {name}_left = ", end, f"; {name}_left > (int){start.text}; ",
                             f"{name}_left -= {step}) {{\n{type} {name} = {name}_left - 1;\n", body, "}")
        case "while":
            return statement(f"for ({first}; ", test, " && ", condition(inner, inner.convergent),
                             f"; {name} += {step}) {{\n", body, "}")
        case "do":
            return statement(f"{{\n{first};\ndo {{\n", body, f"}} while (({name} += {step}) < ", end, ");\n}")
        case "entered":
            return statement(f"{{\n{first};\nif ", condition(scope, inner.convergent), f"\n    goto inside_{name};\n",
                             "for (; ", test, f"; {name} += {step}) {{\n{{\n", body, f"}}\ninside_{name}: {{\n",
                             block(inner, 1), "}\n}\n}")
    return statement(f"for ({first}; ", test, f"; {name} += {step}) {{\n", body, "}")


def skip_ahead(scope: Scope) -> Node | None:
    if not scope.has("goto"):
        return None
    label = scope.program.fresh_name("after")
    inner = with_jumps(narrowed(scope, wants_uniform(scope)), f"goto {label}")
    return statement("{\n", block(inner, 3), f"}}\n{label}:;")


def goto_graph(scope: Scope) -> Node | None:
    """Labels that jump to each other at random, so that cycles have several entries, until the fuel is spent."""
    if scope.loops > 1:
        return None
    name, count, uniform = scope.program.fresh_name("state"), scope.pick((3, 4, 4, 5, 6, 8)), scope.chance(0.2)
    inner = replace(narrowed(scope, uniform), loops=MAX_LOOPS - 1, depth=max(scope.depth, MAX_DEPTH - 1))

    def go() -> str:
        return f"goto {name}_{scope.program.random.randrange(count)};"

    def step(number: int) -> Node:
        test = scope.pick((*[fixed(f"({name} & {scope.pick((4, 64, 256))})")] * 3, condition(inner, uniform)))
        leave = scope.pick((*[statement("if ", test, f"\n    {go()}")] * 5,
                            statement("if ", test, f" {go()} else {go()}"),
                            statement(f"switch ({name} >> 5 & 3) {{\ncase 0: {go()}\ncase 2: {go()}\n}}")))
        work = statement("{\n", block(inner, 1), "}") if scope.chance(0.25) else fixed()
        return fixed(f"{name}_{number}: {name} = {name} * 33 + {number};\n", work,
                     f"if (--{name}_fuel < 0)\n    goto {name}_end;\n", leave)

    start = "word" if uniform else "(uint)id * 2654435761u"
    return statement(f"{{\nuint {name} = {start};\nint {name}_fuel = {scope.pick(('12', '30', '3 * m'))};\n",
                     *map(step, range(count)), f"{name}_end:\n", traced(name), "}")


SIMPLE: Makers = {set_variable: 12, set_element: 6, store: 7, store_through_choice: 4, copy_record: 2, mark: 2,
                  jump: 7, atomic: 3, collective: 5, barrier: 2, tree_reduction: 1} | IDIOMS
COMPOUND: Makers = {branch: 11, loop: 11, switch: 3, skip_ahead: 3, exchange: 10, call_helper: 2}
