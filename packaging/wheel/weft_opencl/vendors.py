"""Adds Weft to the drivers of PyOpenCL's ICD loader.

A loader reads one folder, which a wheel cannot write to, or else the one that OCL_ICD_VENDORS names. So that is made to
name a folder in the user's cache, with the entries of the usual one and Weft's.
"""
from __future__ import annotations

import ctypes
import hashlib
import os
import re
import tempfile
import warnings
from importlib.machinery import PathFinder
from pathlib import Path

from . import DRIVER


def usual_folder() -> Path:
    """Conda's loader reads the folder of its environment, and any other that of the system."""
    for prefix in re.findall(rb"(/.*)/lib/libOpenCL\.so", Path("/proc/self/maps").read_bytes()):
        if Path(os.fsdecode(prefix), "conda-meta").is_dir():
            return Path(os.fsdecode(prefix), "etc/OpenCL/vendors")
    return Path("/etc/OpenCL/vendors")


def folder_with(entries: dict[str, bytes]) -> Path:
    """It is named by its contents and never changes, so processes can share it."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "weft-opencl").absolute()
    folder = cache / hashlib.sha256(repr(sorted(entries.items())).encode()).hexdigest()[:32]
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in entries.items():
        if not (folder / name).exists():
            with tempfile.NamedTemporaryFile(dir=folder, suffix=".new", delete=False) as file:
                file.write(text)
            os.replace(file.name, folder / name)
    return folder


def add_weft(extension: str, path: list[str] | None) -> None:
    spec = PathFinder.find_spec(extension, path)
    if not spec:
        return
    try:
        ctypes.CDLL(spec.origin)  # which maps its loader, and does not start it
        usual = Path(os.environ.get("OPENCL_VENDOR_PATH") or usual_folder())
        entries = {icd.name: icd.read_bytes() for icd in usual.glob("*.icd") if os.access(icd, os.R_OK)}
        entries["weft.icd"] = os.fsencode(DRIVER) + b"\n"
        os.environ["OCL_ICD_VENDORS"] = str(folder_with(entries))
    except (OSError, RuntimeError) as error:
        warnings.warn(f"PyOpenCL will not find Weft: {error}. Start the program with `weft run`.")
