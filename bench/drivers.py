"""The drivers that Weft is timed against, and the table that compares them."""
import math
import os
import statistics
import subprocess
from pathlib import Path

BUILD = Path(__file__).resolve().parent.parent / "build"
PEER_FOLDER = Path.home() / ".cache/opencl-peers"
PEER_PACKAGES = {"intel": "intel-opencl-rt", "pocl": "pocl=7.1"}
FAILED = math.inf


def conda_prefix(name: str, package: str) -> Path:
    """Installs the package from conda-forge on first use."""
    prefix = PEER_FOLDER / name
    if not prefix.exists():
        subprocess.run(["micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge", package], check=True)
    return prefix


def peer_library(name: str) -> str:
    return next(conda_prefix(name, PEER_PACKAGES[name]).glob("etc/OpenCL/vendors/*.icd")).read_text().strip()


def environment(library: str, cache: str) -> dict[str, str]:
    """One in which the loader finds this driver and no other."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("POCL_", "OCL_ICD_"))}
    return kept | {"OCL_ICD_VENDORS": library, "XDG_CACHE_HOME": cache}


class Table:
    """Samples by row and driver. A ratio is the faster peer's median over ours, and 0 if a run of ours failed."""

    def __init__(self, peers: tuple[str, ...] = tuple(PEER_PACKAGES)) -> None:
        self.peers = peers
        self.samples: dict[str, dict[str, list[float]]] = {}

    def record(self, row: str, driver: str, value: float) -> None:
        self.samples.setdefault(row, {}).setdefault(driver, []).append(value)

    def medians(self, row: str) -> dict[str, float]:
        return {driver: FAILED if FAILED in values else statistics.median(values)
                for driver, values in self.samples[row].items()}

    def ratios(self) -> dict[str, float]:
        ratios = {}
        for row in self.samples:
            medians = self.medians(row)
            best = min(medians.get(peer, FAILED) for peer in self.peers)
            if best != FAILED and medians.get("weft"):
                ratios[row] = best / medians["weft"]
        return ratios

    def print(self, title: str) -> None:
        ratios = self.ratios()
        columns = [*next(iter(self.samples.values())), *["ratio"] * bool(ratios)]
        print(f"\n{title:<28}" + "".join(f"{column:>12}" for column in columns))
        for row in self.samples:
            cells = ["failed" if value == FAILED else f"{value:.{2 if value >= 1 else 3}f}"
                     for value in self.medians(row).values()]
            cells += [f"{ratios[row]:.2f}x"] if row in ratios else []
            print(f"{row:<28}" + "".join(f"{cell:>12}" for cell in cells))
        if working := [ratio for ratio in ratios.values() if ratio]:
            worst = min(ratios, key=ratios.__getitem__)
            print(f"geomean {statistics.geometric_mean(working):.2f}x over {len(working)} of {len(ratios)} rows; "
                  f"worst {worst} {ratios[worst]:.2f}x")
