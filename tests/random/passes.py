"""The compiler's optional passes: sets of them to skip, and the search for those that a failure needs."""
import subprocess
from collections.abc import Callable
from pathlib import Path
from random import Random

SKIP = "WEFT_SKIP="


def optional_passes(driver: Path) -> list[str]:
    """None for a driver that has no weftc beside it to list them."""
    weftc = driver.resolve().with_name("weftc")
    rows = subprocess.run([weftc, "--list-passes"], capture_output=True, text=True).stdout if weftc.exists() else ""
    return list(dict.fromkeys(row.split()[0] for row in rows.splitlines() if row.split()[1] != "required"))


def random_skips(random: Random, passes: list[str]) -> str:
    """A setting that skips a few of them, about half, most or all."""
    share = random.choice((0.1, 0.5, 0.9, 1))
    names = [name for name in passes if random.random() < share] or [random.choice(passes)]
    return SKIP + ("all" if names == passes else ",".join(names))


def smallest_set(names: list[str], fails_with: Callable[[list[str]], bool]) -> list[str]:
    """Drops halves, then quarters and so on, until no single name can go."""
    if fails_with([]):
        return []
    size = len(names)
    while len(names) > 1:
        size, before = (min(size, len(names)) + 1) // 2, names
        for start in range(0, len(before), size):
            rest = [name for name in names if name not in before[start:start + size]]
            names = rest if rest and fails_with(rest) else names
        if size == 1 and names == before:
            break
    return names


def bisect(passes: list[str], settings: str, fails_under: Callable[[str], bool]) -> str:
    """Says which of the passes that the settings leave on are needed for a failure."""
    others = [setting for setting in settings.split() if not setting.startswith(SKIP)]
    skipped = [name for setting in settings.split() if setting.startswith(SKIP)
               for name in setting.removeprefix(SKIP).split(",")]

    def fails_with(names: list[str]) -> bool:
        return fails_under(" ".join([*others, SKIP + ",".join(name for name in passes if name not in names)]))

    if not passes:
        return "is not bisected, since no weftc beside the driver lists the passes"
    if not fails_under(settings):
        return "does not fail every time"
    needed = smallest_set([name for name in passes if name not in skipped and "all" not in skipped], fails_with)
    if not needed:
        return "fails with no optional pass"
    return f"needs the optional pass{'es' * (len(needed) > 1)} {', '.join(f'`{name}`' for name in needed)}"
