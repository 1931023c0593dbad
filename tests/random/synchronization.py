"""Locks, waits and sub-group operations, with results that do not depend on who comes first."""
from dataclasses import dataclass, replace

from expressions import condition, subscript, value
from scope import Scope
from statements import BARRIER, MAX_LOOPS, block, may_meet, observed, traced
from tree import INT, UINT, ULONG, Node, Part, fixed, statement

LEADS_SUB_GROUP = "get_sub_group_local_id() == 0"
FENCE_FLAGS = "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE"


@dataclass(frozen=True)
class Words:
    """Memory that starts as zeros, and one way to spell atomics on it."""
    pointer: str
    space: str
    reach: str  # the memory scope
    style: str  # "old" atomics and mem_fence, "fenced" relaxed ones, or "ordered" ones

    def call(self, operation: str, at: Part, operands: str, order: str) -> Node:
        if self.style == "old":
            name = {"exchange": "xchg", "store": "xchg"}.get(operation, operation.removeprefix("fetch_"))
            name, operands = ("add", ", 0") if name == "load" else (name, operands)
            return fixed(f"atomic_{name}({self.pointer} + (", at, f"){operands})")
        order = order if self.style == "ordered" else "relaxed"
        return fixed(f"atomic_{operation}_explicit(({self.space} atomic_uint *){self.pointer} + (", at,
                     f"){operands}, memory_order_{order}, memory_scope_{self.reach})")

    def exchanges(self, at: Part, expected: str, desired: str) -> Node:
        """`expected` is an assignment to `seen`."""
        if self.style == "old":
            return fixed(f"({expected}, atomic_cmpxchg({self.pointer} + (", at, f"), seen, {desired}) == seen)")
        order = "acquire" if self.style == "ordered" else "relaxed"
        return fixed(f"({expected}, atomic_compare_exchange_strong_explicit(({self.space} atomic_uint *){self.pointer}"
                     " + (", at, f"), &seen, {desired}, memory_order_{order}, memory_order_relaxed, "
                     f"memory_scope_{self.reach}))")

    def fence(self, order: str) -> str:
        fenced = f"atomic_work_item_fence({FENCE_FLAGS}, memory_order_{order}, memory_scope_{self.reach});\n"
        return {"old": f"mem_fence({FENCE_FLAGS});\n", "fenced": fenced, "ordered": ""}[self.style]


def pick_words(scope: Scope, count: int, space: str = "", is_of_device: bool = False) -> Words:
    """A group's own, unless they are the device's."""
    space = space or ("global" if is_of_device else scope.pick(("local", "local", "global")))
    is_sliced = space == "global" and not is_of_device
    name = scope.program.allocate(space, UINT, count * (scope.program.most("groups") if is_sliced else 1)).name
    return Words(f"({name} + group * {count})" if is_sliced else name, space,
                 "device" if is_of_device else "work_group", scope.pick(("old", "fenced", "fenced", "ordered")))


def locked_update(scope: Scope, contenders: str) -> Node | None:
    """Adds to a sum under its lock, after the loop that takes it or inside."""
    if scope.loops > 1:
        return None
    kind = scope.pick(("compare", "compare", "exchange", "bit", "version", "version", "ticket"))
    count = scope.pick((1, 4))
    is_of_device = kind != "ticket" and scope.chance(0.4)
    locks, sums = pick_words(scope, 2 * count, "", is_of_device), pick_words(scope, count, "global", is_of_device)
    at: Part = "0"
    if count > 1:
        bins = scope.program.allocate("global", UINT, scope.program.most("size"), is_zero=False)
        at = scope.pick((fixed(f"{bins.name}[id] % {count}"), fixed("(", subscript(scope, False, count), ")")))
    word = locks.call("load", at, "", "acquire")
    takes = {"compare": locks.exchanges(at, "seen = 0", "1"),
             "exchange": fixed("!", locks.call("exchange", at, ", 1", "acquire")),
             "bit": fixed("!(", locks.call("fetch_or", at, ", 1", "acquire"), " & 1)"),
             "version": fixed("(seen = ", word, " & ~1u, ", locks.exchanges(at, "(void)0", "seen | 1"), ")"),
             "ticket": fixed("(", word, " == seen)")}[kind]
    if kind in ("compare", "exchange") and scope.chance(0.25):
        takes = fixed("(!", word, " && ", takes, ")")
    counts = kind in ("version", "ticket")
    release = locks.call("fetch_add", at, ", 1", "release") if counts else locks.call("store", at, ", 0", "release")
    section = fixed(locks.fence("acquire"), f"{sums.pointer}[", at, "] += ", value(scope, UINT, depth=1), ";\n",
                    locks.fence("release"), release, ";\n")
    first = locks.call("fetch_add", fixed(f"{count} + ", at), ", 1", "relaxed") if kind == "ticket" else fixed("0")
    if scope.chance(0.6):
        loop = fixed("while (!", takes, ") {\nPAUSE;\n}\n", section)
    else:
        loop = fixed("for (bool done = false; !done;) {\nif (", takes, ") {\n", section,
                     "done = true;\n} else {\nPAUSE;\n}\n}\n")
    return statement(f"if ({contenders}) {{\nuint seen = ", first, ";\n", loop, "}")


def lock(scope: Scope) -> Node | None:
    return locked_update(scope, scope.pick(("1", "1", "lid % 3 == 0")))


def lock_by_sub_group(scope: Scope) -> Node | None:
    return locked_update(scope, LEADS_SUB_GROUP)


def wait_until(scope: Scope, words: Words, at: str, least: str) -> Node:
    """The word after the one at `at` stays 0."""
    load = scope.pick((
        *[words.call("load", at, "", "acquire")] * 4, words.call("fetch_or", at, ", 0", "acquire"),
        words.call("load", f"{at} + (spins & 1)", "", "acquire"),
        *[fixed(f"((volatile {words.space} uint *){words.pointer})[{at}]")] * (words.style == "old")))
    loop = scope.pick((
        *[("for (uint spins = 0; ", load, f" < {least}; spins++) {{\nPAUSE;\n}}\n")] * 2,
        ("for (uint spins = 0; spins < 2000000000; spins++) {\nif (", load, f" >= {least})\n    break;\nPAUSE;\n}}\n"),
        ("for (uint spins = 0, got = 0; !got; spins++) {\nfor (int k = 0; k < m; k++) {\ngot |= ", load,
         f" >= {least};\n}}\nPAUSE;\n}}\n")))
    return fixed(*loop, words.fence("acquire"))


def post(words: Words, at: str) -> Node:
    return fixed(words.fence("release"), words.call("fetch_add", at, ", 1", "release"), ";\n")


def cleared(words: Words, count: int) -> str:
    return f"{BARRIER}\nif (lid == 0)\n    for (int k = 0; k < {count}; k++) {words.pointer}[k] = 0;\n{BARRIER}\n"


def take_turns(scope: Scope) -> Node | None:
    """Sub-groups or work-items advance a total one after the other, and each keeps what it read."""
    if not may_meet(scope) or scope.loops > 1:
        return None
    words, by_items = pick_words(scope, 3), scope.has("item_waits")
    who, count = ("(uint)lid", "(uint)items") if by_items else ("get_sub_group_id()", "get_num_sub_groups()")
    may_reverse = scope.program.most("local") <= 64 or not by_items
    turn = scope.pick((who, f"{count} - 1 - {who}", f"({who} + 1) % {count}") if may_reverse else (who,))
    advance = fixed(f"{words.pointer}[2] = before * 3 + 1 + ", value(scope, UINT, depth=0), ";\n", post(words, "0"))
    if not by_items:
        advance = fixed(f"sub_group_barrier({FENCE_FLAGS});\nif ({LEADS_SUB_GROUP}) {{\n", advance, "}\n")
    return statement("{\n", cleared(words, 3), wait_until(scope, words, "0", turn),
                     f"uint before = {words.pointer}[2];\n", advance, scope.pick(("", f"{BARRIER}\n", f"{BARRIER}\n")),
                     traced("before"), "}")


def pass_messages(scope: Scope) -> Node | None:
    """One sub-group or work-item hands values to another through a box that holds one."""
    if not may_meet(scope) or scope.loops > 1:
        return None
    words, by_items = pick_words(scope, 4), scope.has("item_waits")
    box = f"{pick_words(scope, 1).pointer}[0]"
    who, count = ("lid", "items") if by_items else (f"{LEADS_SUB_GROUP} && get_sub_group_id()", "get_num_sub_groups()")
    sender, receiver = scope.program.random.sample(("0", scope.pick(("1", f"{count} - 1"))), 2)
    loop = f"for (uint sent = 0; sent < {scope.pick(('3', 'm', 'm + 9'))}; sent++) {{\n"
    return statement(
        "{\n", cleared(words, 4), f"if ({count} > 1 && {who} == {receiver}) {{\n", loop,
        wait_until(scope, words, "0", "sent + 1"), traced(box), post(words, "2"),
        f"}}\n}} else if ({count} > 1 && {who} == {sender}) {{\n", loop, wait_until(scope, words, "2", "sent"),
        f"{box} = sent + 1 + ", value(scope, UINT, depth=0), ";\n", post(words, "0"), "}\n}\n}")


def wait_in_monitor(scope: Scope) -> Node | None:
    """Holds a lock but for a moment of each trip, until it is this work-item's turn."""
    if not may_meet(scope) or scope.loops or scope.program.most("local") > 32:
        return None
    words = pick_words(scope, 2)
    take = fixed("while (", words.call("exchange", "0", ", 1", "acquire"), ") {\nPAUSE;\n}\n", words.fence("acquire"))
    give = fixed(words.fence("release"), words.call("store", "0", ", 0", "release"), ";\n")
    turn = f"{words.pointer}[1]"
    return statement("{\n", cleared(words, 2), take, f"while ({turn} != items - 1 - lid) {{\n", give, "PAUSE;\n", take,
                     "}\n", traced(f"{turn}++"), give, "}")


def ask_host(scope: Scope) -> Node | None:
    """Rings, and waits for the runner's answer."""
    if scope.depth > 1:
        return None
    bell, mail = (Words(name, "global", "all_svm_devices", scope.pick(("fenced", "fenced", "ordered")))
                  for name in ("bell", "mail"))
    at = scope.pick(("1", "spins & 1", "spins & 1"))
    return statement(f"if (id == {scope.pick(('0', 'total - 1'))}) {{\n", bell.call("fetch_add", "0", ", 1", "release"),
                     ";\nfor (uint spins = 0; !", mail.call("load", at, "", "acquire"), "; spins++) {\n}\n}")


def wait_for_groups(scope: Scope) -> Node:
    """Has to come before anything that may return. Nothing depends on the wait, so the oracle can skip it."""
    arrived = pick_words(scope, 1, is_of_device=True)
    return statement("if (lid == 0) {\n", post(arrived, "0"), "while (GROUPS_RUN_TOGETHER && ",
                     arrived.call("load", "0", "", "acquire"), " < get_num_groups(0)) {\n}\n}")


def sub_group_operation(scope: Scope) -> tuple[Node, Node]:
    """The operation on random operands, and on ones that no loop carries."""
    type = scope.pick((UINT, UINT, INT, ULONG))
    operation = scope.pick(("min", "max", "add" if type.is_unsigned else "max"))
    name, rest = scope.pick((
        *((f"{kind}_{operation}", "") for kind in ("reduce", "reduce", "scan_inclusive", "scan_exclusive")),
        ("broadcast", scope.pick((", 0u", ", get_sub_group_size() - 1", ", (uint)m % get_sub_group_size()"))),
        ("shuffle", f", (get_sub_group_local_id() + {scope.pick(('1', '3', '(uint)id'))}) % get_sub_group_size()")))
    return (observed(fixed(f"sub_group_{name}(", value(scope, type, depth=1), f"{rest})"), type),
            fixed(f"(uint)sub_group_{name}(({type})id + 1{rest})"))


def sub_group_block(scope: Scope, depth: int) -> Node:
    """Statements that whole sub-groups reach together, with divergent ones between them."""
    def part() -> Node:
        inner = replace(scope, loops=scope.loops + 1)
        name = scope.program.fresh_name("round")
        nests = depth > 0 and scope.loops < MAX_LOOPS - 1
        match scope.pick(("operation", "operation", "divergent", *["branch", "loop", "loop", "vote"] * nests)):
            case "divergent":
                return statement("{\n", block(scope, 1), "}")
            case "branch":
                test = scope.pick((fixed("get_sub_group_id() & 1"), fixed("sub_group_any(", condition(scope), ")"),
                                   fixed("sub_group_all(", condition(scope), ")")))
                return statement("if (", test, ") {\n", sub_group_block(scope, depth - 1), "}")
            case "loop":
                return statement(f"for (uint {name} = 0; {name} <= get_sub_group_id() % 3; {name}++) {{\n",
                                 sub_group_block(inner, depth - 1), "}")
            case "vote":
                return statement(f"for (uint {name} = ", value(scope, UINT, depth=0),
                                 f" % 4; sub_group_any({name} < 3);"
                                 f" {name}++) {{\n", sub_group_block(inner, depth - 1), "}")
        return sub_group_operation(scope)[0]

    return fixed(*(part() for _ in range(scope.pick((1, 2, 2)))), sub_group_operation(scope)[0])


def use_sub_groups(scope: Scope) -> Node | None:
    return statement("{\n", sub_group_block(replace(scope, convergent=False, targets=()), 2), "}") \
        if may_meet(scope) else None


def meet_after_jobs(scope: Scope) -> Node | None:
    """Nested loops that keep their state in memory, so that the outer one starts with an empty block."""
    if not may_meet(scope) or scope.loops > 1:
        return None
    jobs, sums = (scope.program.allocate("global", UINT, scope.program.most("size")).name for _ in range(2))
    last, skipped = scope.pick(("7", "m + 4")), scope.pick(("(job + id) % 3 == 0", "(job * 5 ^ id) & 2",
                                                            "job < id % 4"))
    inner = scope.pick((f"do\n    job = atomic_inc(&{jobs}[id]);\nwhile (job < {last} && ({skipped}));\n",
                        f"while (job = atomic_inc(&{jobs}[id]), job < {last} && ({skipped})) {{\n}}\n"))
    meeting = fixed(inner, f"{sums}[id] += ", sub_group_operation(scope)[1], ";\n")
    return statement("{\nuint job;\n", scope.pick((
        fixed("do {\n", meeting, f"}} while (sub_group_any(job < {last}));\n"),
        fixed("for (;;) {\n", meeting, f"if (sub_group_all(job >= {last}))\n    break;\n}}\n"))), "}")


def serve_by_key(scope: Scope) -> Node | None:
    """The lanes with one key call together, on a trip of their own, and then leave the loop."""
    if not may_meet(scope) or scope.loops > 1:
        return None
    keys, served = scope.pick((2, 3)), scope.program.fresh_name("served")
    serve = traced(f"ACTIVE_LANES((get_sub_group_size() - key + {keys - 1}) / {keys})")
    # A test of its own: one that repeats an earlier test is decided, which makes its break certain.
    number = 6000 + int(served.removeprefix("served"))
    holds = f"m != {number}"
    return statement(f"{{\nuint key = get_sub_group_local_id() % {keys};\nbool done = false;\n", scope.pick((
        fixed("while (!done)\nif (FIRST_ACTIVE(key) == key) {\n", serve, "done = true;\n}\n"),
        fixed("do {\nif (FIRST_ACTIVE(key) == key) {\n", serve, "done = true;\n}\n} while (!done);\n"),
        fixed(f"for (uint k = 0; k < {keys} + id % 2; k++)\nif (k == key) {{\n", serve,
              f"if ({holds})\n    break;\n}}\n"),
        *(fixed("for (uint k = 0;; k++)\nif (k >= key) {\n", serve, f"{leave}\n}}\n{served}:;\n") for leave in (
            f"if ({holds}) {{\n    if (m != -{number})\n        break;\n}} else {{\n    goto {served};\n}}",
            f"for (; {holds}; key++)\n    if (key * key >= id % 5)\n        goto {served};",
            f"switch (m >> 30) {{\ncase 1:\n    done = true;\ncase 0:\n    goto {served};\n}}")))), "}")


def meet_around_barrier(scope: Scope) -> Node | None:
    """A barrier on one trip alone, so that the code after it starts in the middle of the loop."""
    if not may_meet(scope) or scope.loops > 1:
        return None
    return statement("for (int k = 0; k < m + 3; k++) {\n", sub_group_operation(scope)[0],
                     f"if (k == {scope.pick((0, 1))}) {{\n{BARRIER}\n}}",
                     " else if ((lid + k) % 3 == 0) {\ncontinue;\n}\n", traced("k"), "}")


def meet_after_waits(scope: Scope) -> Node | None:
    """Lanes leave a loop that has a lock and a sub-group function on different trips."""
    update = locked_update(replace(scope, convergent=False), "1") if may_meet(scope) and not scope.loops else None
    if not update:
        return None
    parts = [update, traced("FIRST_ACTIVE(trip)")]
    scope.program.random.shuffle(parts)
    last = scope.pick(("id % 3", "(lid * 5 ^ m) & 3", "(id % 7 == 2)"))
    return statement("{\nuint trip = 0;\n", scope.pick((
        fixed("do {\n", *parts, f"}} while (trip++ < ({last}));\n"),
        fixed("for (;; trip++) {\n", *parts, f"if (trip >= ({last}))\n    break;\n}}\n"))),
        sub_group_operation(scope)[0], "}")


def wait_aside(scope: Scope) -> Node | None:
    """One lane waits for the others' sub-group function, to which only the flow graph can lead it."""
    if not may_meet(scope) or scope.loops:
        return None
    count = 2 * scope.program.most("local")
    words, aside = pick_words(scope, count), scope.program.fresh_name("aside")
    at = "2 * get_sub_group_id()"
    wait = fixed(wait_until(scope, words, at, "1"), traced("role"))
    call = fixed(traced("ACTIVE_LANES(get_sub_group_size() - 1)"), "\n")
    others = fixed(call, post(words, at))
    role = scope.pick(("get_sub_group_local_id()", "get_sub_group_size() - 1 - get_sub_group_local_id()"))
    is_other = scope.pick(("role", "role * 3 > 2", "role % get_sub_group_size()", "(role + m) != (uint)m"))
    start = f"uint role = {role};\nif (get_sub_group_size() > 1) {{\n"
    return statement("{\n", cleared(words, count), start, scope.pick((
        fixed("if (!role) {\n", wait, f"}}\nif ({is_other}) {{\n", others, "}\n"),
        fixed("bool goes_on = true;\nif (!role) {\n", wait, "goes_on = false;\n}\nif (goes_on) {\n", others, "}\n"),
        fixed("{\nuint kept = trace;\nif (!role) {\n", wait, f"goto {aside};\n}}\n", traced("kept"), "}\n", others),
        fixed("for (int k = 0; k < m + 2; k++) {\nuint kept = k;\nif (!role && k == 1) {\n", wait,
              f"goto {aside};\n}}\nif (kept) {{\n", call, "}\n}\n", others))), f"}}\n{aside}:;\n}}")


SYNCHRONIZATION = {"locks": (lock,), "sub_group_locks": (lock_by_sub_group,), "host": (ask_host,),
                   "item_waits": (take_turns, pass_messages, lock, wait_in_monitor), "sub_group_turns": (take_turns,),
                   "mailboxes": (pass_messages,), "sub_groups": (use_sub_groups,),
                   "sub_group_jobs": (meet_after_jobs, serve_by_key, meet_around_barrier, meet_after_waits,
                                      wait_aside)}
