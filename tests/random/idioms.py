"""The ways of walking memory that tuned variants have a transformation for, which chance would seldom hit on."""
from dataclasses import replace

from expressions import Makers, bits_of, condition, input_of, value
from indices import natural_index
from scope import Array, Scope
from tree import UINT, Node, Type, fixed, statement


def readable(scope: Scope, type: Type, count: int) -> Array | None:
    return input_of(scope, type, count) if scope.has("idioms") and not scope.in_helper else None


def accumulate(type: Type) -> str:
    return "+=" if type.is_float or type.is_unsigned else "^="


def summed(array: Array, loops: str, term: str) -> Node:
    return statement(f"{{\n{array.type} sum = 0;\n{loops}\n    sum {accumulate(array.type)} {term};\n",
                     f"trace = trace * 31 + (uint)({bits_of('sum', array.type)});\n}}")


def walk_row(scope: Scope) -> Node | None:
    length = scope.pick((5, 16, 19, 40))
    array = readable(scope, scope.pick_type(), scope.program.most("size") * length)
    end = scope.pick((str(length), f"min({length}, 3 * m + 2)", f"min({length}, n)"))
    return summed(array, f"for (int k = 0; k < {end}; k++)", f"{array.name}[id * {length} + k]") if array else None


def walk_column(scope: Scope) -> Node | None:
    stride = scope.pick((max(scope.program.most("size"), 600), 1024))
    array = readable(scope, scope.pick_type(), stride * 4 + scope.program.most("size"))
    loop = "for (int k = 0; k < 5 && k < (word | 1) && trace != k; k++)"
    return summed(array, loop, f"{array.name}[k * {stride} + id]") if array else None


def multiply_matrices(scope: Scope) -> Node | None:
    width, height = (scope.program.most("size", slice(d, d + 1)) for d in (0, 1))
    array = readable(scope, scope.pick_type(), 8 * max(width, height))
    if not array:
        return None
    operator = "*" if array.type.is_float else "&"
    return summed(array, "for (int k = 0; k < m; k++)",
                  f"{array.name}[y * 8 + k] {operator} {array.name}[k * {width} + x]")


def transpose(scope: Scope) -> Node | None:
    width, height = (scope.program.most("size", slice(d, d + 1)) for d in (0, 1))
    array = readable(scope, scope.pick_type(), width * (height + 1))
    return summed(array, "", f"{array.name}[x * {height + 1} + y]") if array else None


def look_up(scope: Scope) -> Node | None:
    size = scope.pick((4, 32, 64, 200, 256))
    array = readable(scope, scope.pick_type().scalar, size)
    return summed(array, "", f"{array.name}[(trace + (uint)id * 2654435761u >> 9) % {size}]") if array else None


def resample(scope: Scope) -> Node | None:
    """Reads at a smooth function of the id, which now and then leaps."""
    scale, taps = scope.pick((0.3, 0.75, 1.5, 2.6)), scope.pick((1, 2, 3, 4))
    last = int(scope.program.most("size") * scale)
    array = readable(scope, scope.pick_type(), last + taps)
    if not array:
        return None
    at = f"min((int)((float)id * {scale}f), {last})"
    at = scope.pick((at, f"{last} - {at}", f"{at} % {last // 3 + 1}"))
    by_bytes = f"((global const {array.type} *)((global const char *){array.name} + ({at}) * {array.type.size}))[k]"
    return summed(array, f"for (int k = 0; k < {taps}; k++)", scope.pick((f"{array.name}[{at} + k]", by_bytes)))


def elementwise(scope: Scope) -> Node | None:
    type = replace(scope.pick((Type("float"), Type("uint"), Type("ushort"), Type("double"))),
                   lanes=scope.pick((2, 4, 4, 8, 16)))
    total = scope.program.most("size")
    array = readable(scope, type, 3 * total)
    if not array or array.type.lanes == 1:
        return None
    first, second = (f"{array.name}[{at}]" for at in (f"k * {total} + id", scope.pick(("id", "k", "id / 2"))))
    other = scope.pick((second, f"({array.type})(m)", f"({array.type})(x)", "sum"))
    loop = scope.pick(("for (int k = 0; k < 3; k++)", "for (int k = 0; k < min(m, 3); k++)",
                       "for (int k = 0; k <= id % 3; k++)"))
    return summed(array, loop, f"max({first} + {second}, {other}) - {first}")


def compact(scope: Scope) -> Node | None:
    """Some work-items store side by side, at places that the compiler cannot foresee."""
    if not scope.has("idioms") or scope.in_helper:
        return None
    step = scope.pick((1, 1, 2))
    guard = scope.pick((fixed("1"), condition(scope)))
    type = scope.pick((UINT, scope.program.index_type))
    start = f" + {scope.program.most('size')}" * (step - 1)  # or two of these would race
    return statement("if (id % 3 != 1 && ", guard,
                     f")\n    packed[(({type})id * 2 + 1) / 3 * {step}{start}] += trace;")


def update_fields(scope: Scope) -> Node | None:
    """Treats a work-item's slots as a struct, and updates them in a loop."""
    rows = [output for output in scope.program.outputs
            if output.slots > 1 and output.place.endswith("{}") and output.type.lanes == 1]
    if not rows or scope.in_helper:
        return None
    output = scope.pick(rows)
    row = f"((global {output.type}_fields *)&{output.name}[{output.place.format(0)}])"
    fields = scope.program.random.sample(range(output.slots), output.slots)
    updates = [statement(f"{row}->f{field} {accumulate(output.type)} ", value(scope, output.type, depth=0), ";")
               for field in fields]
    return statement(f"for (int k = 0; k < {scope.pick(('m', '3', 'id % 4'))}; k++) {{\n", *updates, "}")


def walk_pointer(scope: Scope) -> Node | None:
    """Steps a pointer forwards or backwards, and reads on both sides of it."""
    total, step = scope.program.most("size"), scope.pick((1, 2, 3, -1, -4))
    array = readable(scope, scope.pick_type(), 2 * total + 26)
    if not array:
        return None
    start = f"{array.name} + {scope.pick(('id', '2 * id', 'trace % 5', 'id / 3'))} + {1 if step > 0 else 21}"
    trips = scope.pick(("5", "min(m, 5)", "id % 6", "trace % 6"))
    return summed(array, f"int k = 0;\nfor (global const {array.type} *p = {start}; k < {trips}; k++, p += {step})",
                  f"max(p[-1], p[{scope.pick(('0', '1', 'k & 1'))}])")


def read_records(scope: Scope) -> Node | None:
    """Takes fields of several sizes from an array of structs, one by one or as a copy."""
    at = natural_index(scope, False, 1)
    array = readable(scope, UINT, 3 * (at.high + 1))
    if not array or array.type != UINT:
        return None
    entry = f"((global const small_record *){array.name})[{at.text}]"
    holder, name = scope.pick(((f"small_record copy = {entry};\n", "copy"), ("", entry)))
    fields = scope.program.random.sample(("tag", "flags[0]", "flags[1]", "flags[trace % 3]", "low", "high", "key"), 4)
    return statement("{\n", holder, *(f"trace = trace * 31 + {name}.{field};\n" for field in fields), "}")


def crowd_loop(scope: Scope) -> Node | None:
    """A block of a matrix product, with more sums than there are registers."""
    rows, columns = scope.pick(((4, 4), (5, 7)))
    array = readable(scope, scope.pick((UINT, Type("float"))), scope.program.most("size") + 8 * rows + columns)
    if not array or array.type.lanes > 1 or scope.loops:
        return None
    operator = "*" if array.type.is_float else "&"
    sums = {f"sum{i}{j}": f"{array.name}[id + k * {rows} + {i}] {operator} {array.name}[k + {j}]"
            for i in range(rows) for j in range(columns)}
    return statement(f"{{\n{array.type} {', '.join(f'{name} = 0' for name in sums)};\n",
                     f"for (int k = 0; k < {scope.pick(('m', '(word & 7)', 'id % 4'))}; k++) {{\n",
                     *(f"{name} {accumulate(array.type)} {term};\n" for name, term in sums.items()), "}\n",
                     *(f"trace = trace * 31 + (uint)({bits_of(name, array.type)});\n" for name in sums), "}")


def choose_best(scope: Scope) -> Node | None:
    """Finds where the least or the greatest of a row lies."""
    stride = scope.pick((1, 1, 3))
    array = readable(scope, scope.pick_type().scalar, 5 * scope.program.most("size") + 12 * stride)
    if not array or array.type.lanes > 1:
        return None
    new, best = (f"{array.name}[id * 5 + {at} * {stride}]" for at in ("k", "best"))
    test = scope.pick((f"{new} < {best}", f"{best} <= {new}", f"!({new} > {best}) && k != m"))
    end = scope.pick(("m + 3", "id % 12", "(word & 7) + 1"))
    return statement(f"{{\n{scope.pick(('int', 'uint', 'long'))} best = {scope.pick(('0', 'trace % 4'))};\n",
                     f"for (int k = 1; k < {end}; k++)\n    if ({test}) best = k;\ntrace = trace * 31 + best;\n}}")


def chase_table(scope: Scope) -> Node | None:
    """A checksum, each of whose look-ups needs the last."""
    array = readable(scope, UINT, 4096)
    if not array or array.type != UINT or scope.loops:
        return None
    end = scope.pick(("300", "40 * m", "id % 50"))
    return statement(f"for (int k = 0; k < {end}; k++)\n",
                     f"    trace = {array.name}[{array.name}[trace & 4095] + k & 4095] ^ trace >> 8;\n")


IDIOMS: Makers = {walk_row: 3, walk_column: 1, multiply_matrices: 2, transpose: 2, look_up: 3, elementwise: 3,
                  update_fields: 3, resample: 3, compact: 2, walk_pointer: 3, read_records: 3, crowd_loop: 1,
                  choose_best: 2, chase_table: 2}
