"""A whole random kernel from a seed, and the text of its file."""
import re
from dataclasses import dataclass, replace
from random import Random

from indices import define_ids
from launches import SCALAR_TYPES, Launch, pick_launches
from scope import Array, Output, Program, Scope, Target, Variable
from statements import ATOMICS, BARRIER, COUNTERS, RECORD, block
from tree import UINT, ULONG, Node, Type, indented

# Each kernel has only some of the features, with these odds: a fault shows best among few others
# (Groce et al., Swarm Testing, 2012).
FEATURES = {
    "small_integers": 0.4, "longs": 0.4, "floats": 0.5, "doubles": 0.2, "vectors": 0.35, "builtins": 0.4,
    "inexact": 0.4, "arrays": 0.4, "mixed_sizes": 0.4, "structs": 0.25, "pointers": 0.4, "generic": 0.4,
    "helpers": 0.3, "switch": 0.4, "goto": 0.3, "groups": 0.7, "barriers": 0.65, "collectives": 0.25,
    "atomics": 0.3, "divergent_return": 0.4, "return_before_barrier": 1.0, "uneven_groups": 0.25, "offsets": 0.25,
    "huge_offsets": 0.08, "overlap": 0.35, "idioms": 0.45, "allocated": 0.5,
}
# What the specification leaves undefined or to the driver.
UNPORTABLE = {"inexact", "return_before_barrier"}
TABLES = {
    "record": RECORD,
    "small_record": "typedef struct { char tag; uchar flags[3]; short low; ushort high; uint key; } small_record;",
    **{f"{type}_fields": f"typedef struct {{ {type} f0, f1, f2, f3; }} {type}_fields;"
       for type in "char uchar short ushort int uint long ulong float double".split()},
    "small_table": "constant uint small_table[8] = {3, 1, 4, 0x15926535, 8, 9, 0xf9323846, 2};",
    "byte_table": f"constant uchar byte_table[40] = {{{', '.join(str(i * 97 % 256) for i in range(40))}}};",
}


def pick_features(random: Random, without: set[str]) -> set[str]:
    features = {name for name, odds in FEATURES.items() if random.random() < odds} - without
    if "groups" not in features:
        features -= {"barriers", "collectives", "uneven_groups"}
    if "collectives" in features or ("barriers" in features and "return_before_barrier" not in features):
        features -= {"divergent_return"}
    return features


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


def mentions(text: str, name: str) -> bool:
    return re.search(rf"\b{name}\b", text) is not None


@dataclass
class Kernel:
    """Only what the body mentions is declared, so a file shrinks with its body."""
    program: Program
    body: Node

    def function(self, header: str, body: str) -> str:
        for name, definition in reversed(self.program.ids.items()):
            if mentions(body, name):
                body = f"{self.program.index_type} {name} = {definition};\n{body}"
        return f"{header}\n{{\n{body}}}\n"

    def shared_prologue(self, body: str) -> str:
        text = ""
        for array in (array for array in self.program.shared if mentions(body, array.name)):
            text += {"local_array": f"local {array.type} local_array[{array.count}];\n", "local_argument": "",
                     "group_memory": f"group_memory += group * {array.count};\n"}[array.name]
            text += f"for (int k = lid; k < {array.count}; k += items)\n    {array.name}[k] = ({array.type})(k);\n"
        return text and f"{text}{BARRIER}\n"

    def buffers(self) -> list[Array]:
        program, groups = self.program, self.program.most("groups")
        return [*program.inputs, *program.outputs, Array("result", UINT, program.most("size")),
                Array("counters", UINT, len(ATOMICS) * COUNTERS), Array("tickets", UINT, 2),
                Array("packed", (UINT, ULONG)["longs" in program.features], 2 * program.most("size")),
                *(replace(array, count=array.count * groups)
                  for array in program.shared if array.name == "group_memory")]

    def arguments(self, launch: Launch, buffers: list[Array], code: str) -> dict[str, str]:
        """Each parameter's declaration, and its value in the launch."""
        found = {}
        for buffer in buffers:
            passed = buffer.name
            if isinstance(buffer, Output) and buffer.twin_of and mentions(code, buffer.twin_of):
                shifted = f"@{buffer.shift * buffer.type.size}" if buffer.shift else ""
                passed = {"apart": passed, "same": buffer.twin_of, "shifted": buffer.twin_of + shifted}[launch.overlap]
            found[f"global {'const ' * (buffer in self.program.inputs)}{buffer.type} *{buffer.name}"] = passed
        for array in self.program.shared:
            if array.name == "local_argument" and mentions(code, array.name):
                found[f"local {array.type} *{array.name}"] = f"local:{array.count * array.type.size}"
        for name, type in SCALAR_TYPES.items():
            if mentions(code, name):
                found[f"{type} {name}"] = f"{type}:{launch.scalars[name]}"
        return found

    def launch_line(self, launch: Launch, arguments: dict[str, str]) -> str:
        # With no use of groups, any local size is right, so the driver may as well choose.
        is_free = "groups" not in self.program.features and sum(launch.size) % 2
        sizes = ["x".join(map(str, sizes)) for sizes in (launch.size, (0,) if is_free else launch.local, launch.offset)]
        return f"//: launch {' '.join([*sizes, *arguments.values()])}\n"

    def __str__(self) -> str:
        body = f"uint trace = 0;\n{self.body}result[id] = trace;\n"
        code = self.function("", self.shared_prologue(body) + body)
        buffers = [buffer for buffer in self.buffers() if mentions(code, buffer.name)]
        arguments = [self.arguments(launch, buffers, code) for launch in self.program.launches]
        code = f"kernel void test({', '.join(arguments[0])}){code}"
        for header, helper in (helper.parts for helper in self.program.helpers):
            if mentions(code, re.split(r"[ (]", str(header))[1]):
                code = self.function(str(header), str(helper)) + code
        head = [f"//: buffer {buffer.name} {buffer.type.element if buffer.type.is_float else 'integer'} "
                f"{buffer.count * buffer.type.size}\n" for buffer in buffers]
        head += ["//: allocated\n"] * ("allocated" in self.program.features)
        head += map(self.launch_line, self.program.launches, arguments)
        head += [] if "inexact" in self.program.features else ["#pragma OPENCL FP_CONTRACT OFF\n"]
        head += [f"{text}\n" for name, text in TABLES.items() if mentions(code, name)]
        return "".join(head) + indented(code)


def generate(seed: int, without: set[str]) -> Kernel:
    random = Random(seed)
    features = pick_features(random, without)
    program = Program(random, features, pick_launches(random, features),
                      random.choice(("int", "int", "int", "uint", "uint", "size_t", "size_t", "long")),
                      budget=random.choice((4, 8, 12, 20)))
    scalars = tuple(Variable(name, Type(SCALAR_TYPES[name]), uniform=True, writable=False)
                    for name, feature in (("word", ""), ("wide", "longs"), ("scale", "floats"))
                    if not feature or feature in features)
    leaving = Target("return", convergent="divergent_return" not in features)
    scope = Scope(program, scalars, define_ids(program), targets=(leaving,))
    program.outputs += [pick_output(scope, f"out{i}") for i in range(random.choice((1, 2)))]
    if "overlap" in features:
        program.outputs.append(replace(program.outputs[0], name="out_twin", twin_of="out0"))
    if "barriers" in features:
        names = random.sample(("local_array", "local_argument", "group_memory"), random.choice((1, 1, 2)))
        count = 2 * program.most("local") + 2
        program.shared += [Array(name, scope.pick((UINT, scope.pick_type())), count) for name in names]
    return Kernel(program, block(scope, random.choice((2, 3, 4, 5)), declarations=random.choice((1, 2, 3, 4))))
