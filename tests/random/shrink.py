"""Makes a failing kernel smaller for as long as it fails in the same way."""
from dataclasses import replace
from typing import Callable, Iterator, Sequence

from kernels import Kernel
from launches import Launch
from tree import CONDITION, Node, Part


def smaller_parts(node: Node) -> Iterator[Sequence[Part]]:
    if node.is_statement:
        yield []
        yield from ([stand_in] for stand_in in node.stand_ins)
    elif node.type:
        constants = ("(1)", "(0)") if node.type == CONDITION else (f"({node.type})(1)",)
        if str(node) not in constants:
            yield from ([text] for text in constants)
            yield from ([operand] for operand in node.operands() if operand.type == node.type)


def smaller_launches(launches: list[Launch]) -> Iterator[list[Launch]]:
    if len(launches) > 1:
        yield from (launches[:i] + launches[i + 1:] for i in range(len(launches)))
    for i, launch in enumerate(launches):
        for simpler in (replace(launch, size=launch.local), replace(launch, offset=(0,) * len(launch.size)),
                        replace(launch, overlap="apart")):
            if simpler != launch:
                yield [*launches[:i], simpler, *launches[i + 1:]]


def shrink_launches(kernel: Kernel, still_fails: Callable[[], bool]) -> None:
    original = kernel.program.launches
    for kernel.program.launches in smaller_launches(original):
        if still_fails():
            return shrink_launches(kernel, still_fails)
    kernel.program.launches = original


def shrink_tree(node: Node, statements_only: bool, still_fails: Callable[[], bool]) -> None:
    """Last statements first, since nothing depends on them."""
    if statements_only and node.type:
        return
    original = node.parts
    for node.parts in smaller_parts(node) if original else ():
        if still_fails():
            node.stand_ins = []
            break
    else:
        node.parts = original
    for child in reversed(node.children()):
        shrink_tree(child, statements_only, still_fails)


def shrink(kernel: Kernel, fails: Callable[[str], bool]) -> None:
    verdicts = {str(kernel): True}

    def still_fails() -> bool:
        text = str(kernel)
        if text not in verdicts:
            verdicts[text] = fails(text)
        return verdicts[text]

    before = ""
    while before != str(kernel):
        before = str(kernel)
        shrink_launches(kernel, still_fails)
        for statements_only in (True, False):
            for root in (kernel.body, *kernel.program.helpers):
                shrink_tree(root, statements_only, still_fails)
