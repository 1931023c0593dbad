"""Functions that stay calls, because they say `noinline` or are called so often, and calls of them from anywhere.
Some do what keeps a function from staying, or what its callers must not take for granted."""
from dataclasses import replace
from typing import Callable

from expressions import condition, owned_place, subscript, value
from scope import Array, Function, Scope, Target, Variable
from statements import (ATOMICS, COUNTERS, MAX_LOOPS, RECORD_FIELDS, block, declare_array, declare_record, folded,
                        narrowed, observe, observed, traced)
from tree import UINT, Node, Part, Type, fixed, listed, statement

MAX_CALL_DEPTH = 2
Argument = Callable[[Scope, list[Node], list[Node]], Part]
# A declaration, the function's scope with it, a statement for its body, and what makes an argument.
Parameter = tuple[str, Scope, Node, Argument]


def with_record(scope: Scope, name: str) -> Scope:
    return replace(scope, records=(*scope.records, name),
                   arrays=(*scope.arrays, Array(f"{name}.list", Type("ushort"), 3)),
                   variables=(*scope.variables, *(Variable(f"{name}.{field}", type)
                                                  for field, type in RECORD_FIELDS.items())))


def some_record(scope: Scope, before: list[Node], after: list[Node]) -> str:
    if scope.records and scope.chance(0.7):
        return scope.pick(scope.records)
    declaration, inner = declare_record(scope)
    before.append(fixed(*declaration.parts))
    after += observe(inner, scope)
    return inner.records[-1]


def by_value(inner: Scope, name: str) -> Parameter:
    """Uniform, affine, constant or free, and now and then the same at every call."""
    type = inner.pick_type()
    same = inner.pick(("", "", "", "", "3", "n", "x", "get_global_id(0)"))

    def argument(scope: Scope, _before: list[Node], _after: list[Node]) -> Part:
        plain = same if same and scope.chance(0.9) else scope.pick(("", "", "", "x", "2 * x", "m"))
        return f"({type})({type.scalar})({plain})" if plain else value(scope, type, scope.chance(0.3), 1)

    return f"{type} {name}", replace(inner, variables=(*inner.variables, Variable(name, type))), fixed(), argument


def record_parameter(inner: Scope, name: str) -> Parameter:
    if inner.chance(0.5):
        return f"record {name}", with_record(inner, name), fixed(), some_record
    return f"record *{name}", with_record(inner, f"{name}[0]"), fixed(), lambda *call: f"&{some_record(*call)}"


def array_parameter(inner: Scope, name: str) -> Parameter:
    """Any part of a private array, perhaps of the one that another parameter gets. Bytes may be those of a union
    whose other members are wider."""
    known = [array.type for array in inner.arrays]
    type = inner.pick((*known, inner.pick_type(), UINT, Type("uchar")))
    count, space = inner.pick((1, 2, 3, 4, 8)), inner.pick(("", "private "))

    def argument(scope: Scope, before: list[Node], after: list[Node]) -> Part:
        fitting = [array for array in scope.arrays if array.type == type and array.count >= count
                   and not (space and array.name.startswith("p"))]
        if fitting and scope.chance(0.8):
            array = scope.pick(fitting)
        else:
            array = Array(scope.program.fresh_name("a"), type, count + scope.pick((0, 0, 1, 5, 36)))
            before.append(fixed(f"{type} {array.name}[{array.count}] = {{", value(scope, type, depth=0), "};\n"))
            after.append(statement(f"for (int k = 0; k < {array.count}; k++) {{\n",
                                   traced(folded(f"{array.name}[k]", type)), "}"))
        if scope.chance(0.5):
            return array.name
        return fixed(f"{array.name} + (", subscript(scope, False, array.count - count + 1), ")")

    return (f"{space}{type} *{name}", replace(inner, arrays=(*inner.arrays, Array(name, type, count))), fixed(),
            argument)


def far_parameter(inner: Scope, name: str) -> Parameter:
    """A pointer far outside its array, which the function brings back."""
    far = inner.pick(("3", "-2", "5000", "(1 << 28)", "(m << 20)"))

    def argument(scope: Scope, before: list[Node], after: list[Node]) -> Part:
        array = scope.program.fresh_name("a")
        before.append(fixed(f"uint {array}[4] = {{1, trace, 3}};\n"))
        after.append(traced(f"{array}[0] + 3 * {array}[1] + 5 * {array}[2] + 7 * {array}[3]"))
        return f"{array} + {far}"

    return f"uint *{name}", inner, statement(f"{name}[(int)(trace & 3) - {far}] += x;"), argument


def input_parameter(inner: Scope, name: str) -> Parameter:
    """One buffer at every call, or either of two."""
    count = inner.pick((4, 16, 100))
    buffers = [inner.program.allocate("global", UINT, count + inner.program.most("size"), is_zero=False)
               for _ in range(inner.pick((1, 1, 2)))]
    read = traced(f"{name}[{inner.pick(('0', 'trace', 'x', 'n'))} % {count}u]")
    return f"global const uint *{name}", inner, read, lambda scope, *_: (
        f"{scope.pick(buffers).name} + {scope.pick(('0', '0', '1', 'id'))}")


def output_parameter(inner: Scope, name: str) -> Parameter:
    """Global or local memory, or through a generic pointer private memory too."""
    type = inner.pick([output.type for output in inner.program.outputs])

    def argument(scope: Scope, before: list[Node], after: list[Node]) -> Part:
        places = [place for place in (owned_place(scope) for _ in range(4)) if place and place.type == type]
        if places and scope.chance(0.8):
            return fixed("&", *places[0].parts)
        variable = scope.program.fresh_name("v")
        before.append(fixed(f"{type} {variable} = ({type})(1);\n"))
        after.append(traced(folded(variable, type)))
        return f"&{variable}"

    return f"{type} *{name}", replace(inner, variables=(*inner.variables, Variable(f"{name}[0]", type))), fixed(), \
        argument


def counter_parameter(inner: Scope, name: str) -> Parameter:
    """A function with an atomic is inlined, whatever it says."""
    operation = inner.pick(ATOMICS)
    update = statement(f"atomic_{operation}(&{name}[{ATOMICS.index(operation) * COUNTERS} + trace % {COUNTERS}], x);")
    return f"global uint *{name}", inner, update, lambda *_: "counters"


OF_BUFFERS = (input_parameter, input_parameter, output_parameter, output_parameter, counter_parameter)
OF_PRIVATE = (*[by_value] * 4, *[array_parameter] * 4, record_parameter, record_parameter, far_parameter)


def call_of(scope: Scope, function: Function) -> Node:
    before: list[Node] = []
    after: list[Node] = []
    arguments = [fixed(argument(scope, before, after)) for argument in function.parameters]
    call = fixed(f"{function.name}(", listed(arguments), ", n, m)")
    if function.result:
        return statement("{\n", *before, observed(call, function.result), *after, "}")
    record = some_record(scope, before, after)
    return statement("{\n", *before, f"{record} = ", call, ";\n", *after, "}")


def calls_of(scope: Scope, function: Function) -> Node:
    """For all work-items, for some, or in a loop that they leave at different times."""
    inner = narrowed(scope, False)
    match scope.pick(("plain", "plain", "branch", *["loop"] * (scope.loops < MAX_LOOPS))):
        case "branch":
            return statement("if ", condition(scope), "\n", call_of(inner, function))
        case "loop":
            name, end = scope.program.fresh_name("i"), subscript(scope, scope.chance(0.4), 4, 1)
            return statement(f"for (int {name} = ", end, f"; {name} > 0; {name}--)\n", call_of(inner, function))
    return call_of(scope, function)


def define(scope: Scope, depth: int, has_buffers: bool) -> Function:
    """It hashes what it sees into its result."""
    program, name = scope.program, scope.program.fresh_name("function")
    ids = tuple(index for index in scope.indices if index.text in program.ids)
    is_alike = scope.chance(0.15)  # it may then run once for all work-items
    inner = Scope(program, indices=tuple(index for index in ids if index.uniform or not is_alike), convergent=False,
                  depth=2, loops=MAX_LOOPS - 1, in_helper=True)
    reading = (by_value, by_value, *[input_parameter] * has_buffers)
    kinds = reading if is_alike else OF_PRIVATE + OF_BUFFERS * has_buffers
    declarations, uses = ["uint trace"], []
    arguments: list[Argument] = [lambda *_: scope.pick(("n",) * 3 * is_alike + ("trace",))]
    for _ in range(scope.pick((1, 2, 3, 4))):
        declaration, inner, use, argument = scope.pick(kinds)(inner, program.fresh_name("p"))
        declarations.append(declaration)
        uses.append(use)
        arguments.append(argument)
    outer, result = replace(inner, variables=(), arrays=()), None if scope.chance(0.2) else scope.pick_type()
    own: list[Node] = []
    for declare in [declare_array] * scope.chance(0.3) + [declare_record] * (not result):
        node, inner = declare(inner)
        own.append(fixed(*node.parts))
    leave = f"return ({result})(({result.scalar})(trace >> 9 ^ trace))" if result else \
        f"return {inner.records[-1]}.key += trace, {inner.records[-1]}"
    inner = replace(inner, targets=(Target(leave, False),))
    body = [*uses, block(inner, scope.pick((1, 2)))]
    if depth:
        known = [function for function in program.functions if function.depth < depth and not function.has_buffers]
        callee = scope.pick(known) if known and scope.chance(0.5) else define(scope, depth - 1, False)
        body += [calls_of(inner, callee) for _ in range(scope.pick((1, 2)))]
    if scope.chance(0.05):
        body.append(statement('if (trace % 64 == 0)\n    trace += 1 + printf("");'))
    program.random.shuffle(body)
    hint = "__attribute__((noinline)) " * scope.chance(0.9)
    program.helpers.append(fixed(f"{hint}{result or 'record'} {name}({', '.join(declarations)}, int n, int m)",
                                 fixed(*own, *body, *observe(inner, outer), f"{leave};\n")))
    program.functions.append(Function(name, result, tuple(arguments), depth, has_buffers))
    return program.functions[-1]


def call_function(scope: Scope) -> Node:
    if scope.program.functions and scope.chance(0.6):
        return calls_of(scope, scope.pick(scope.program.functions))
    function = define(scope, scope.pick((0, 0, 0, 1, 1, MAX_CALL_DEPTH)), scope.chance(0.6))
    return fixed(*(calls_of(scope, function) for _ in range(scope.pick((1, 2, 2, 3)))))


CALLS = (call_function,)
