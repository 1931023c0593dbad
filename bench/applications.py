"""Starts the programs of bench/apps on a driver, with a layer in the loader as witness that their kernels ran on it."""
import os
import subprocess
import time
from pathlib import Path

from drivers import BUILD, FAILED, PEER_FOLDER, PEER_PACKAGES, conda_prefix, environment, peer_library

ROOT = Path(__file__).resolve().parent.parent
FLAGS = {"clblast": ["-lclblast"], "clfft": ["-lclFFT"], "witness": ["-shared", "-fPIC"]}
# Debian 12 has none with OpenCL.
CONDA_PACKAGES = {"gromacs": "gromacs=*=nompi_h*", "lightgbm": "lightgbm=*=cpu_*"}
# These refuse a CPU device, so the peers cannot run them.
GPU_ONLY = {"darktable", "gromacs", "x264"}
PLATFORMS = {"weft": "Weft", "intel": "Intel", "pocl": "Portable Computing Language"}
# Intel's runtime needs these of its own to load in a C++ program.
INTEL_PRELOAD = ":".join(str(PEER_FOLDER / "intel/lib" / name) for name in ("libstdc++.so.6", "libtbb.so.12"))


def find_programs(verb: str) -> dict[str, Path]:
    """The sources named VERB_APPLICATION, by application."""
    return {source.stem.removeprefix(f"{verb}_"): source for source in sorted(ROOT.glob(f"bench/apps/{verb}_*"))}


def compiled(name: str, source: Path) -> Path:
    program = BUILD / "apps" / name
    if not program.exists() or program.stat().st_mtime < source.stat().st_mtime:
        program.parent.mkdir(exist_ok=True)
        compiler = "clang++-22" if source.suffix == ".cpp" else "clang-22"
        harness = [ROOT / "bench/support/harness.c"] if "harness.h" in source.read_text() else []
        subprocess.run([compiler, "-O2", "-w", "-DCL_TARGET_OPENCL_VERSION=300", f"-iquote{ROOT}/bench", source,
                        *harness, "-o", program, *FLAGS.get(name, []), "-lOpenCL", "-lm"], check=True)
    return program


def command_for(name: str, source: Path) -> list[str]:
    if name in CONDA_PACKAGES:
        programs = conda_prefix(name, CONDA_PACKAGES[name]) / "bin"
        return ["env", f"PATH={programs}:{os.defpath}", "python3", str(source)]
    return ["/usr/bin/python3", str(source)] if source.suffix == ".py" else [str(compiled(name, source))]


def on_weft(name: str, verb: str) -> list[str]:
    return [str(BUILD / "weft"), verb, *["--as-gpu"] * (name in GPU_ONLY)]


def stand_in(name: str, driver: str) -> list[str]:
    return on_weft(name, "run") if name in GPU_ONLY and driver == "weft" else []


def execute(command: list[str], driver: str, home: Path, timeout: float) -> tuple[float, int, str]:
    """The seconds that it took, its exit status and its output."""
    witness = home / "witness"
    witness.write_text("")
    library = peer_library(driver) if driver in PEER_PACKAGES else str(BUILD / "libweft.so")
    variables = environment(library, str(home)) | {
        "HOME": str(home), "WITNESS_FILE": str(witness),
        "OPENCL_LAYERS": str(compiled("witness", ROOT / "bench/apps/witness.c"))}
    variables |= {"LD_PRELOAD": INTEL_PRELOAD} if driver == "intel" else {}
    start = time.monotonic()
    done = subprocess.run(["timeout", str(timeout), *command], env=variables, cwd=home, stdin=subprocess.DEVNULL,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace", check=False)
    return time.monotonic() - start, done.returncode, done.stdout


def failure(seconds: float, status: int, output: str) -> tuple[float, str]:
    return FAILED, f"exit {status} after {seconds:.0f} s, saying:\n{output[-1500:]}"


def witnessed(seconds: float, driver: str, home: Path) -> tuple[float, str]:
    seen = [line.split(" ", 1) for line in (home / "witness").read_text().splitlines()]
    if not seen or any(PLATFORMS[driver] not in platform for _, platform in seen):
        return FAILED, f"the kernels did not run on this driver: {seen}"
    return seconds, f"right in {seconds:.1f} s, with {sum(int(count) for count, _ in seen)} launches"
