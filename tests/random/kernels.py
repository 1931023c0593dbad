"""A whole random kernel from a seed, and the text of its file."""
import re
from dataclasses import dataclass, replace
from random import Random
from typing import Callable, Sequence

from aliases import ALIASES
from arithmetic import ARITHMETIC
from calls import CALLS
from dialect import definitions
from features import OF_SUB_GROUPS, pick_features
from indices import define_ids
from launches import SCALAR_TYPES, Launch, pick_launches
from near_misses import NEAR_MISSES
from scope import Array, Output, Program, Scope, Scratch, Target, Variable
from statements import ATOMICS, BARRIER, COUNTERS, block, goto_graph
from synchronization import SYNCHRONIZATION, wait_for_groups
from tree import UINT, ULONG, Node, Type, fixed, indented

# The statements of each feature. A kernel with the feature has one at its top level, and may have more.
STATEMENTS: dict[str, Sequence[Callable[[Scope], Node | None]]] = {
    "goto_graphs": (goto_graph,), **ARITHMETIC, **ALIASES, **SYNCHRONIZATION, "near_misses": NEAR_MISSES,
    "calls": CALLS}
# How NAME_by_ROUTE comes to point at the buffer NAME: its value, and the parameter and argument that this needs.
ROUTES = {
    "integer": ("(ulong){0} + (m >> 8)", "", ""),
    "argument": ("{0}_again", "global void *{0}_again", "{0}"),
    "struct": ("{0}_view.pointer", "view {0}_view", "&{0}"),
    "address": ("{0}_address", "ulong {0}_address", "&{0}"),
    "memory": ("{0}_views[id & 1].pointer", "global const view *{0}_views", "{0}_views"),
}


def pick_output(scope: Scope, name: str) -> Output:
    total = scope.program.most("size")
    owner, owners = scope.pick((
        ("id", total), ("id", total), ("id", total), ("id + 3", total + 3), ("total - 1 - id", total),
        ("id ^ 5", total + 7), ("(id + limit) % total", total), ("(x * depth + z) * height + y", total),
        ("id / 8 * 11 + id % 8", total // 8 * 11 + 8), ("id % few * total + id / few", 8 * total),
        ("id * few", 8 * total), ("(z * height + y) * (width + 2) + x", 3 * total)))
    slots, type = scope.pick((1, 1, 2, 3, 4)), scope.pick_type()
    if scope.chance(0.5):
        return Output(name, type, owners * slots, f"({owner}) * {slots} + {{}}", slots)
    if "overlap" not in scope.program.features:
        return Output(name, type, owners * slots, f"{{}} * {owners} + ({owner})", slots)
    plane = -(-owners // 128) * 128  # where a sub-buffer may start
    return Output(name, type, plane * (slots + 1), f"{{}} * {plane} + ({owner})", slots, shift=plane)


def words_of(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def buffer_line(buffer: Array) -> str:
    is_zero = isinstance(buffer, Scratch) and buffer.is_zero and not buffer.type.is_float
    fill = "zero" if is_zero else buffer.type.element if buffer.type.is_float else "integer"
    component = f" {buffer.type.scalar.size}" * (buffer.type.lanes == 3)
    return f"//: buffer {buffer.name} {fill} {buffer.count * buffer.type.size}{component}\n"


@dataclass
class Kernel:
    """Only what the body mentions is declared, so a file shrinks with its body."""
    program: Program
    body: Node
    attributes: str = ""

    def function(self, header: str, body: str) -> str:
        words = words_of(body)
        for name, definition in reversed(self.program.ids.items()):
            if name in words:
                body = f"{self.program.index_type} {name} = {definition};\n{body}"
                words |= words_of(definition)
        return f"{header}\n{{\n{body}}}\n"

    def shared_prologue(self, words: set[str]) -> str:
        text = ""
        for array in (*self.program.shared, *(array for array in self.program.scratch if array.space == "local")):
            if array.name not in words:
                continue
            declaration = f"LOCAL_VARIABLE {array.type} {array.name}[{array.count}]"
            declaration += " __attribute__((aligned(16)));\n" if isinstance(array, Scratch) else ";\n"
            text += {"local_argument": "", "group_memory": f"group_memory += group * {array.count};\n"}.get(
                array.name, declaration)
            first = "0" if isinstance(array, Scratch) else "k"
            text += f"for (int k = lid; k < {array.count}; k += items)\n"
            text += f"    {array.name}[k] = ({array.type})({first});\n"
        return text and f"{text}{BARRIER}\n"

    def buffers(self) -> list[Array]:
        program, groups = self.program, self.program.most("groups")
        return [*program.inputs, *program.outputs, Array("result", UINT, program.most("size")),
                Array("counters", UINT, len(ATOMICS) * COUNTERS), Array("tickets", UINT, 2),
                Array("packed", (UINT, ULONG)["longs" in program.features], 3 * program.most("size")),
                Scratch("bell", UINT, 1), Scratch("mail", UINT, 2),
                *(array for array in program.scratch if array.space == "global"),
                *(replace(array, count=array.count * groups)
                  for array in program.shared if array.name == "group_memory")]

    def routes(self, words: set[str]) -> list[tuple[Array, str]]:
        return [(buffer, route) for buffer in self.buffers() for route in ROUTES
                if f"{buffer.name}_by_{route}" in words]

    def arguments(self, launch: Launch, buffers: list[Array], words: set[str]) -> dict[str, str]:
        """Each parameter's declaration, and its value in the launch."""
        found = {}
        for buffer in buffers:
            passed = buffer.name
            if isinstance(buffer, Output) and any(other.name == buffer.twin_of for other in buffers):
                shifted = f"@{buffer.shift * buffer.type.size}" if buffer.shift else ""
                passed = {"apart": passed, "same": buffer.twin_of, "shifted": buffer.twin_of + shifted}[launch.overlap]
            found[f"global {'const ' * (buffer in self.program.inputs)}{buffer.type} *{buffer.name}"] = passed
        for buffer, route in self.routes(words):
            _, parameter, passed = (text.format(buffer.name) for text in ROUTES[route])
            found |= {parameter: passed} if parameter else {}
        for array in self.program.shared:
            if array.name == "local_argument" and array.name in words:
                found[f"local {array.type} *{array.name}"] = f"local:{array.count * array.type.size}"
        for name, type in SCALAR_TYPES.items():
            if name in words:
                found[f"{type} {name}"] = f"{type}:{launch.scalars[name]}"
        return found

    def launch_line(self, launch: Launch, arguments: dict[str, str]) -> str:
        # With no use of groups, any local size is right, so the driver may as well choose.
        is_free = "groups" not in self.program.features and sum(launch.size) % 2
        sizes = ["x".join(map(str, sizes)) for sizes in (launch.size, (0,) if is_free else launch.local, launch.offset)]
        return f"//: launch {' '.join([*sizes, *arguments.values()])}\n"

    def __str__(self) -> str:
        features, body = self.program.features, f"uint trace = 0;\n{self.body}result[id] = trace;\n"
        words = words_of(body)
        routes = self.routes(words)
        for buffer, route in routes:
            pointer = f"global {buffer.type} *"
            body = f"{pointer}{buffer.name}_by_{route} = ({pointer})({ROUTES[route][0].format(buffer.name)});\n{body}"
        code = self.function("", self.shared_prologue(words) + body)
        words = words_of(code) | {buffer.name for buffer, _ in routes}
        buffers = [buffer for buffer in self.buffers() if buffer.name in words]
        arguments = [self.arguments(launch, buffers, words) for launch in self.program.launches]
        code = f"{self.attributes}kernel void test({', '.join(arguments[0])}){code}"
        for header, helper in (helper.parts for helper in reversed(self.program.helpers)):
            if re.findall(r"(\w+)\(", str(header))[-1] in words_of(code):
                code = self.function(str(header), str(helper)) + code
        head = list(map(buffer_line, buffers))
        head += [f"//: buffer {buffer.name}_views &{buffer.name} 16\n" for buffer, route in routes if route == "memory"]
        head += [f"//: {name}\n" for name in ("allocated", "svm", "flushing") if name in features]
        head += map(self.launch_line, self.program.launches, arguments)
        head += [] if features & {"inexact", "flushing"} else ["#pragma OPENCL FP_CONTRACT OFF\n"]
        return "".join(head) + definitions(words_of(code), "folded_literals" in features) + indented(code)


def generate(seed: int, without: set[str], forced: set[str]) -> Kernel:
    random = Random(seed)
    features = pick_features(random, without, forced)
    program = Program(random, features, pick_launches(random, features),
                      random.choice(("int", "int", "int", "uint", "uint", "size_t", "size_t", "long")),
                      budget=random.choice((4, 8, 12, 20)))
    scalars = tuple(Variable(name, Type(SCALAR_TYPES[name]), uniform=True, writable=False)
                    for name, feature in (("word", ""), ("wide", "longs"), ("scale", "floats"))
                    if not feature or feature in features)
    leaving = Target("return", convergent="divergent_return" not in features)
    scope = Scope(program, scalars, define_ids(program), targets=(leaving,))
    from_host = ("struct", "struct", "struct", "address", "memory") * ("svm" in features)
    program.routes = random.choices(("integer", "argument", *from_host), k=random.choice((1, 1, 3)))
    program.outputs += [pick_output(scope, f"out{i}") for i in range(random.choice((1, 2)))]
    if "overlap" in features:
        program.outputs.append(replace(program.outputs[0], name="out_twin", twin_of="out0"))
    if "barriers" in features:
        names = random.sample(("local_array", "local_argument", "group_memory"), random.choice((1, 1, 2)))
        count = 2 * program.most("local") + 2
        program.shared += [Array(name, scope.pick((UINT, scope.pick_type())), count) for name in names]
    special = [makers for feature, makers in STATEMENTS.items() if feature in features]
    program.makers = {maker: max(1, 2 // len(makers)) for makers in special for maker in makers}
    body = block(scope, random.choice((1, 2, 3, 4) if special else (2, 3, 4, 5)), random.choice((1, 2, 3, 4)),
                 including=[random.choice(makers) for makers in special])
    if "group_waits" in features:
        body = fixed(wait_for_groups(scope), body)
    sets_size = features & OF_SUB_GROUPS and scope.chance(0.3)
    return Kernel(program, body,
                  f"__attribute__((intel_reqd_sub_group_size({scope.pick((4, 8, 16))})))\n" if sets_size else "")
