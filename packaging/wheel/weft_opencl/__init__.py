"""Weft, an OpenCL driver for CPUs. Every start of Python runs this file, so it imports nothing that is not loaded."""
import os
import sys

FOLDER = os.path.dirname(os.path.abspath(__file__))
DRIVER = os.path.join(FOLDER, "lib", "libweft.so")


class PyOpenCLWatcher:
    """An importer that imports nothing, and sees when PyOpenCL is about to load its ICD loader."""

    def find_spec(self, name: str, path: "list[str] | None" = None, target: object = None) -> None:
        if name == "pyopencl._cl" and not os.environ.get("OCL_ICD_VENDORS"):
            from .vendors import add_weft
            add_weft(name, path)


def watch_for_pyopencl() -> None:
    sys.meta_path.insert(0, PyOpenCLWatcher())  # type: ignore[arg-type]


def run(command: str) -> None:
    import signal
    for number in signal.SIGPIPE, signal.SIGXFSZ:  # Python ignores them, and the program would too
        signal.signal(number, signal.SIG_DFL)
    os.execv(os.path.join(FOLDER, "bin", command), [command, *sys.argv[1:]])


def weft() -> None:
    run("weft")


def weftc() -> None:
    run("weftc")
