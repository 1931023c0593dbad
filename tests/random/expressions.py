"""Random expressions. They have no side effect, and are defined for every value of their operands."""
from dataclasses import replace
from typing import Callable

from indices import index, index_below, natural_index
from scope import Array, Scope
from tree import CONDITION, INT, UINT, ULONG, Node, Part, Type, expression, fixed, listed

MAX_INPUTS, MAX_INPUT_COUNT = 6, 20000
COMPARISONS = ("<", "<", "<=", ">", ">=", "==", "!=")
SHIFTS = {"<<": "SHIFT_LEFT", ">>": "SHIFT_RIGHT"}
Makers = dict[Callable[..., Node | None], int]


def value(scope: Scope, type: Type, uniform: bool = False, depth: int = 2) -> Node:
    uniform = uniform or scope.chance(0.1)
    makers = LEAVES if depth <= 0 or scope.chance(0.15) else FLOAT_NODES if type.is_float else INTEGER_NODES
    return scope.first_made(makers, type, uniform, depth - 1)


def converted(node: Node, type: Type) -> Node:
    source = node.type
    assert source
    if source == type:
        return node
    if source.lanes > 1 and source.lanes != type.lanes:
        return converted(expression(source.scalar, "(", node, f").s{source.lanes - 1:x}"), type)
    if source.lanes != type.lanes:
        return expression(type, f"({type})(", converted(node, type.scalar), ")")
    if source.is_float and not type.is_float:
        return expression(type, f"convert_{type}_sat(", node, ")")
    return expression(type, f"convert_{type}(" if type.lanes > 1 else f"({type})(", node, ")")


def bits_of(text: str, type: Type) -> str:
    """A ulong that depends on every bit of a value, but for which NaN it is."""
    if type.lanes > 1:
        return " + ".join(f"{2 * i + 1} * {bits_of(f'{text}.s{i:x}', type.scalar)}" for i in range(type.lanes))
    if type.is_float:
        return f"({text} != {text} ? 1ul : as_{UINT if type.bits == 32 else ULONG}({text}))"
    return f"(ulong){text}"


def condition(scope: Scope, uniform: bool = False, depth: int = 1) -> Node:
    uniform = uniform or scope.chance(0.15)
    comparison = f" {scope.pick(COMPARISONS)} "
    parts: tuple[Part, ...]
    match scope.pick(("guard", "guard", "threshold", "bits", "bits", "values", "values", "logic")):
        case "guard":
            parts = index(scope, uniform).text, comparison, index(scope, uniform or scope.chance(0.8), 1).text
        case "threshold":
            left = index(scope, uniform)
            parts = left.text, comparison, str(scope.program.random.randint(left.low, max(left.low, left.high)))
        case "bits":
            parts = "(", value(scope, UINT, uniform, depth), f" & {scope.pick((1, 1, 2, 3, 4, 7, 16, 31))}) ", \
                scope.pick(("== 0", "!= 0"))
        case "logic" if depth > 0:
            parts = condition(scope, uniform, depth - 1), scope.pick((" && ", " || ", " & ", " != ")), \
                condition(scope, uniform, depth - 1)
        case _:
            type = scope.pick_type().scalar
            parts = value(scope, type, uniform, depth), comparison, value(scope, type, uniform, depth - 1)
    return expression(CONDITION, "(", *parts, ")")


def subscript(scope: Scope, uniform: bool, count: int, depth: int = 0) -> Part:
    """An index below `count`: a constant, id arithmetic, or data."""
    uniform = uniform or scope.chance(0.25)
    if scope.chance(0.2):
        return str(scope.program.random.randrange(count))
    if scope.chance(0.7):
        return index_below(scope, uniform, count).text
    if count > 1 and scope.chance(0.4):  # a constant that makes up for a negative part
        bits = min(count.bit_length() - 1, 7)
        return fixed("((", value(scope, INT, uniform, depth), f") >> {32 - bits}) + {2 ** (bits - 1)}")
    return fixed(value(scope, UINT, uniform, depth), f" % {count}u")


def element(scope: Scope, array: Array, uniform: bool = False, depth: int = 0) -> Node:
    return expression(array.type, array.name, "[", subscript(scope, uniform, array.count, depth), "]")


def private_place(scope: Scope) -> Node | None:
    return element(scope, scope.pick(scope.arrays)) if scope.arrays else None


def route_to(scope: Scope, array: Array) -> str:
    """Another pointer to a buffer. kernels.py defines it."""
    return f"{array.name}_by_{scope.pick(scope.program.routes)}"


def owned_place(scope: Scope) -> Node | None:
    """Global or shared memory that no other work-item touches for now."""
    if scope.in_helper:
        return None
    if scope.open_array and scope.open_place and scope.chance(0.7):
        return expression(scope.open_array.type, f"{scope.open_array.name}[{scope.open_place}]")
    output = scope.pick(scope.program.outputs)
    name = route_to(scope, output) if scope.has("routes") and not output.twin_of and scope.chance(0.4) else output.name
    before, after = output.place.split("{}")
    slot = subscript(scope, False, output.slots) if output.slots > 1 else "0"
    return expression(output.type, f"{name}[{before}(int)(", slot, f"){after}]")


def input_of(scope: Scope, type: Type, count: int) -> Array | None:
    """A buffer of at least `count` elements. A new one has no more, so that a stray lane faults."""
    inputs = scope.program.inputs
    fitting = [array for array in inputs if array.count >= count]
    if fitting and (len(inputs) == MAX_INPUTS or scope.chance(0.5)):
        return scope.pick(fitting)
    if len(inputs) == MAX_INPUTS or count > MAX_INPUT_COUNT:
        return None
    inputs.append(Array(f"in{len(inputs)}", type if scope.chance(0.7) else scope.pick_type(), count))
    return inputs[-1]


# Each maker gives an expression of the type, or None if it has none to offer here.

def literal(scope: Scope, type: Type, _uniform: bool, _depth: int) -> Node:
    if type.is_float:
        number = scope.pick(("0.0", "1.0", "-1.5", "0.1", "2.0", "3.25", "1e-3", "100.0")) + "f" * (type.bits == 32)
    else:
        large = (2 ** (type.bits - 1), 2 ** (type.bits - 1) - 1, 2 ** type.bits - 1,
                 scope.program.random.getrandbits(type.bits))
        number = f"{scope.pick(large):#x}u" if scope.chance(0.3) else str(scope.pick((0, 1, 2, 3, 5, 8, 13, 100)))
    return expression(type, f"({type})({number})")


def variable(scope: Scope, type: Type, uniform: bool, _depth: int) -> Node | None:
    known = [known for known in scope.variables if known.uniform or not uniform]
    if not known:
        return None
    alike = [candidate for candidate in known if candidate.type == type]
    chosen = scope.pick(alike if alike and scope.chance(0.6) else known)
    return converted(expression(chosen.type, chosen.text), type)


def identity(scope: Scope, type: Type, uniform: bool, _depth: int) -> Node:
    text = index(scope, uniform, 1).text if uniform or scope.chance(0.8) else "get_global_id(0)"
    source = scope.pick((INT, UINT, ULONG)) if scope.has("longs") else INT
    return converted(expression(source, f"({source}){text}"), type)


def plain_load(scope: Scope, type: Type, uniform: bool, _depth: int) -> Node | None:
    at = natural_index(scope, uniform)
    lanes = type.lanes if scope.chance(0.4) else 1
    array = None if scope.in_helper else input_of(scope, type.scalar if lanes > 1 else type, (at.high + 1) * lanes)
    if not array:
        return None
    if lanes > 1 and array.type.lanes == 1:
        return converted(expression(replace(array.type, lanes=lanes), f"vload{lanes}({at.text}, {array.name})"), type)
    return converted(expression(array.type, f"{array.name}[{at.text}]"), type)


def guarded_load(scope: Scope, type: Type, uniform: bool, _depth: int) -> Node | None:
    at = index(scope, uniform)
    array = None if scope.in_helper else input_of(scope, type, max(1, at.high - scope.pick((0, 1, 5, at.high // 2))))
    if not array:
        return None
    guard = scope.pick((f"{at.text} >= 0 && {at.text} < {array.count}", f"(ulong){at.text} < {array.count}"))
    return converted(expression(
        array.type, f"({array.type})({guard} ? {array.name}[{at.text}] : ({array.type})(7))"), type)


def table_load(scope: Scope, type: Type, uniform: bool, depth: int) -> Node | None:
    if scope.chance(0.3):
        array: Array | None = scope.pick((Array("small_table", UINT, 8), Array("byte_table", Type("uchar"), 40)))
    else:
        array = None if scope.in_helper else input_of(scope, type, scope.pick((4, 16, 32, 100, 256)))
    return converted(element(scope, array, uniform, depth), type) if array else None


def shared_load(scope: Scope, type: Type, uniform: bool, depth: int) -> Node | None:
    arrays = [array for array in scope.program.shared if array != scope.open_array]
    if scope.in_helper or not arrays:
        return None
    return converted(element(scope, scope.pick(arrays), uniform, depth), type)


def own_load(scope: Scope, type: Type, uniform: bool, _depth: int) -> Node | None:
    place = None if uniform else scope.pick((private_place, private_place, owned_place))(scope)
    return place and converted(place, type)


def call(scope: Scope, type: Type, uniform: bool, depth: int, name: str, count: int) -> Node:
    return expression(type, f"{name}(", listed([value(scope, type, uniform, depth) for _ in range(count)]), ")")


def integer_operation(scope: Scope, type: Type, uniform: bool, depth: int) -> Node:
    left, right = (value(scope, type, uniform, depth) for _ in range(2))
    operator = scope.pick(("+", "+", "-", "*", "^", "^", "&", "|", "<<", ">>"))
    if operator in SHIFTS:
        return expression(type, f"({type})({SHIFTS[operator]}(", left, ", ", right, "))")
    if type.lanes > 1 or type in (UINT, ULONG):
        return expression(type, "(", left, f" {operator} ", right, ")")
    unsigned = "" if scope.has("overflow") else f"({ULONG if type.bits == 64 else UINT})"
    return expression(type, f"({type})({unsigned}", left, f" {operator} ", right, ")")


def division(scope: Scope, type: Type, uniform: bool, depth: int) -> Node | None:
    if type.lanes > 1:
        return None
    left, operator = value(scope, type, uniform, depth), scope.pick((" / ", " % "))
    if scope.chance(0.5):
        by = scope.pick(("2", "3", "7", "16", "100", "998244353", "0x123456789abcdl",
                         "(int)few", "(int)limit", "(int)width"))
        return expression(type, f"({type})(", left, operator, by, ")")
    right = value(scope, type, uniform, 0)
    return expression(type, f"({type})(", right, " > 0 ? ", left, operator, right, " : 1)")


def wild_division(scope: Scope, type: Type, uniform: bool, depth: int) -> Node | None:
    """By anything, and often by 0 or -1."""
    if not scope.has("wild_division"):
        return None
    least = expression(type, f"({type})({2 ** (type.bits - 1):#x}u)")
    small = converted(expression(INT, "((int)(", value(scope, UINT, uniform, 0), " % 3) - 1)"), type)
    left, right = (scope.pick((value(scope, type, uniform, depth), edge)) for edge in (least, small))
    return expression(type, f"({type})({scope.pick(('DIVIDE', 'REMAINDER'))}(", left, ", ", right, "))")


def wild_conversion(scope: Scope, type: Type, uniform: bool, depth: int) -> Node | None:
    """From a number that may be too large, negative, infinite or none."""
    if not scope.has("wild_conversions"):
        return None
    real = Type(scope.pick(("float", "float", "double")), type.lanes)
    factor = scope.pick(("1", "-1", "300", "1e5f", "1e9f", "-1e9f", "0x1p31f", "0x1p32f", "0x1p63f", "-1e30f",
                         "INFINITY"))
    number = scope.pick((value(scope, real, uniform, depth), identity(scope, real, uniform, depth)))
    operand = fixed("(", number, f" * ({real})({factor}))")
    spelling = f"TO_INTEGER({type}, " if type.lanes == 1 and scope.chance(0.7) else f"convert_{type}("
    return expression(type, spelling, operand, ")")


def integer_builtin(scope: Scope, type: Type, uniform: bool, depth: int) -> Node | None:
    name, count = scope.pick((("min", 2), ("max", 2), ("rotate", 2), ("mul_hi", 2), ("add_sat", 2), ("sub_sat", 2),
                              ("hadd", 2), ("popcount", 1), ("clz", 1), ("bitselect", 3)))
    return call(scope, type, uniform, depth, name, count) if scope.has("builtins") else None


def float_operation(scope: Scope, type: Type, uniform: bool, depth: int) -> Node:
    operator = scope.pick("++-**/" if scope.has("inexact") else "++-**")
    return expression(type, "(", value(scope, type, uniform, depth), f" {operator} ",
                      value(scope, type, uniform, depth), ")")


def float_builtin(scope: Scope, type: Type, uniform: bool, depth: int) -> Node | None:
    exact = [("fma", 3), ("fma", 3), ("fabs", 1), ("floor", 1), ("rint", 1), ("fdim", 2)]
    inexact = [("sqrt", 1), ("rsqrt", 1), ("mad", 3), ("exp", 1), ("log", 1), ("sin", 1), ("pow", 2), ("atan", 1)]
    name, count = scope.pick(exact + inexact * scope.has("inexact"))
    return call(scope, type, uniform, depth, name, count) if scope.has("builtins") else None


def choice(scope: Scope, type: Type, uniform: bool, depth: int) -> Node:
    first, second = (value(scope, type, uniform, depth) for _ in range(2))
    if type.lanes > 1 and scope.chance(0.5):
        return expression(type, "(", first, " < ", second, " ? ", second, " : ", value(scope, type, uniform, 0), ")")
    return expression(type, f"({type})(", condition(scope, uniform, depth), " ? ", first, " : ", second, ")")


def conversion(scope: Scope, type: Type, uniform: bool, depth: int) -> Node:
    return converted(value(scope, scope.pick_type(), uniform, depth), type)


def assembled(scope: Scope, type: Type, uniform: bool, depth: int) -> Node | None:
    if type.lanes == 1:
        return None
    if scope.chance(0.5):
        swizzle = "".join(str(scope.program.random.randrange(type.lanes)) for _ in range(type.lanes))
        return expression(type, "(", value(scope, type, uniform, depth), f").s{swizzle}")
    lanes = [value(scope, type.scalar, uniform, 0) for _ in range(type.lanes)]
    return expression(type, f"VECTOR({type}, ", listed(lanes), ")")


LEAVES: Makers = {literal: 4, variable: 16, identity: 5, plain_load: 6, guarded_load: 2, table_load: 1,
                  shared_load: 5, own_load: 6}
NODES: Makers = {choice: 2, conversion: 1, assembled: 4}
INTEGER_NODES = NODES | {integer_operation: 10, division: 2, integer_builtin: 2, wild_division: 2,
                         wild_conversion: 2}
FLOAT_NODES = NODES | {float_operation: 10, float_builtin: 3}
