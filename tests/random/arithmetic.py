"""Arithmetic that C leaves undefined and Weft defines, on the ids and arguments whose ranges tuning knows."""
from expressions import bits_of, identity, value, wild_conversion, wild_division
from scope import Scope
from statements import observed, traced
from tree import INT, UINT, ULONG, Node, Part, Type, fixed, statement

LONG = Type("long")


def large(scope: Scope, type: Type) -> str:
    top = 2 ** (type.bits - 1)
    number = scope.pick((scope.program.random.randrange(top), scope.program.random.randrange(top),
                         top - 1 - scope.program.random.randrange(300), top >> scope.pick((1, 4, 9))))
    return f"{number}{'l' * (type.bits == 64)}"


def overflow(scope: Scope) -> Node:
    """Steps a signed number past its range, and then asks what an optimizer believes that it knows."""
    type = scope.pick((INT, INT, INT, LONG))

    def step() -> Node:
        a, b = large(scope, type), large(scope, type)
        return statement("h = ", scope.pick((
            f"h * {a} + {b}", f"h * {a} + {b}", f"h + {a}", f"-{a} - h", f"h * h * {a}", f"h * {a} ^ h >> 7", "-h",
            f"(h << {type.bits - scope.pick((1, 3, 12))}) + h", f"h + ({type})word", f"h * n * {a}")), ";")

    steps = fixed(*(step() for _ in range(scope.pick((1, 1, 2, 3)))))
    a, near_top = large(scope, type), 2 ** 31 - scope.pick((1, 2, 5))
    body = scope.pick((steps, steps,
                       fixed(f"for (int k = 0; k < {scope.pick(('2', '5', '9', 'm'))}; k++) {{\n", steps, "}\n"),
                       fixed(f"for (int k = {near_top} - m; k > 0; k++) {{\n", steps, "}\n")))
    questions = ("h < 0", "h % 1000", "h / 7", f"h + {a} > h", "(long)h >> 20", "h >> 16 & 0x7fff", "h * 4 / 4",
                 "max(h, -h) >> 9", "h", f"(long)(h + {a}) >> 31")
    return statement(f"{{\n{type} h = ", identity(scope, type, scope.chance(0.2), 0), ";\n", body,
                     *map(traced, scope.program.random.sample(questions, 2)), "}")


def convert_wildly(scope: Scope) -> Node | None:
    """Uses a conversion that is out of range as a value or as a bound, or converts it back."""
    type = Type(scope.pick(("int", "int", "uint", "uint", "long", "ulong", "char", "uchar", "short", "ushort")),
                scope.pick((1, 1, 1, 1, 2, 4)))
    result = wild_conversion(scope, type, scope.chance(0.5), 1)
    if result and type.lanes == 1 and scope.chance(0.3):
        return statement("for (int k = 0; k < 3 && k < ", result, "; k++) {\n", traced("k + 1"), "}")
    if result and type.lanes == 1 and scope.chance(0.4):
        real = Type(scope.pick(("float", "double")))
        return observed(fixed(f"({real})(", result, ")"), real)
    return result and observed(result)


def divide_wildly(scope: Scope) -> Node | None:
    type = scope.pick_type()
    result = None if type.is_float else wild_division(scope, type, scope.chance(0.3), 1)
    return result and observed(result)


def compute_widely(scope: Scope) -> Node:
    type, real = scope.pick(("int128", "uint128")), Type(scope.pick(("float", "double")))
    sign = INT if type == "int128" else UINT

    def operand() -> Node:
        return value(scope, scope.pick((ULONG, LONG, UINT)), depth=1)

    def step() -> Node:
        steps: tuple[tuple[Part, ...], ...] = (
            ("w *= ", operand()), ("w = w * w + ", operand()), ("w -= ", operand()),
            (f"w {scope.pick(('<<=', '>>='))} ", operand(), " & 127"),
            (f"w {scope.pick('/%')}= ((({type})(ulong)", operand(), f" << {scope.pick((0, 9, 60))}) | 3)"),
            (f"w {scope.pick('/%')}= {scope.pick((3, 1000003, 2 ** 61 - 1))}",),
            ("w = w < ", operand(), " ? ~w : w + 1"),
            (f"w += ({type})(({real})", value(scope, sign, depth=0), f" * 0x1p{scope.pick((-3, 40, 70, 90))}f)"),
            (f"{{\n{real} real = w;\n", traced(bits_of("real", real)), "}"))
        return statement(*scope.pick(steps), ";")

    steps = fixed(*(step() for _ in range(scope.pick((1, 2, 4)))))
    steps = scope.pick((steps, fixed("for (int k = 0; k < id % 3 + 1; k++) {\n", steps, "}\n")))
    return statement(f"{{\n{type} w = ({type})", operand(), " << 64 | ", operand(), ";\n", steps,
                     traced("w ^ w >> 32 ^ w >> 64 ^ w >> 96"), "}")


def underflow(scope: Scope) -> Node:
    """Computes near the smallest normal number, with operands that only some variants know to be constants."""
    real = Type(scope.pick(("float", "float", "double")))
    least, last_bit = ("0x1p-126f", "0x1p-24f") if real.bits == 32 else ("0x1p-1022", "0x1p-53")

    def operand() -> Part:
        choices: tuple[Part, ...] = (
            f"({real})k", f"-({real})k", f"({real})(k + 1)", f"-({real})(k + 1)", f"({real})m", f"(1 - k * {last_bit})",
            f"(k * {least})", f"({least} / m)", "-r", "fabs(r)", value(scope, real, depth=0))
        return scope.pick(choices)

    def outcome() -> Node:
        a, b, c = operand(), operand(), operand()
        forms: tuple[tuple[Part, ...], ...] = (
            *(("r ", sign, " ", a) for sign in "+-**/"), (a, f" {scope.pick('+-*/')} ", b),
            ("fma(r, ", a, ", ", b, ")"), (a, " < ", b, " ? r : r + ", c), ("(float)((double)r * ", a, ")"),
            ("r - ", a, " == 0 ? ", b, " : r"), ("r * ", a, " > ", b, " * ", c, " ? 1 : r"))
        return observed(fixed(*scope.pick(forms)), real)

    from_bits = "as_float((uint)id)" if real.bits == 32 else "as_double((ulong)id)"
    starts: tuple[Part, ...] = (from_bits, from_bits, value(scope, real, depth=0), f"{least} / m", least)
    start = scope.pick(starts)
    return statement(f"for (int k = 0; k < {scope.pick(('2', '3', 'm'))}; k++) {{\n{real} r = ", start, ";\n",
                     *(outcome() for _ in range(scope.pick((2, 4, 6)))), "}")


ARITHMETIC = {"overflow": (overflow,), "wild_conversions": (convert_wildly,), "wild_division": (divide_wildly,),
              "wide_integers": (compute_widely,), "flushing": (underflow,)}
