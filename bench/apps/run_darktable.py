"""darktable develops a raw picture through its default modules, with OpenCL and without."""
import shutil
import struct
import subprocess
import tempfile
from pathlib import Path

import numpy

WIDTH, HEIGHT = 2048, 1536
BYTE, TEXT, SHORT, LONG, RATIO, SIGNED_RATIO = 1, 2, 3, 4, 5, 10
FORMATS = {BYTE: "B", TEXT: "B", SHORT: "H", LONG: "I", RATIO: "I", SIGNED_RATIO: "i"}


def write_dng(path: str, mosaic: numpy.ndarray) -> None:
    pixels = mosaic.astype("<u2").tobytes()
    xyz_to_srgb = [3240, -1537, -499, -969, 1876, 42, 56, -204, 1057]
    tags = [(254, LONG, [0]), (256, LONG, [WIDTH]), (257, LONG, [HEIGHT]), (258, SHORT, [16]), (259, SHORT, [1]),
            (262, SHORT, [32803]), (271, TEXT, [*b"Made\0"]), (272, TEXT, [*b"Up\0"]), (273, LONG, [8]),
            (277, SHORT, [1]), (278, LONG, [HEIGHT]), (279, LONG, [len(pixels)]), (33421, SHORT, [2, 2]),
            (33422, BYTE, [0, 1, 1, 2]), (50706, BYTE, [1, 4, 0, 0]), (50717, LONG, [16383]),
            (50721, SIGNED_RATIO, [term for cell in xyz_to_srgb for term in (cell, 1000)]),
            (50728, RATIO, [1, 1] * 3), (50778, SHORT, [21])]
    data, directory = pixels, struct.pack("<H", len(tags))
    for tag, kind, values in tags:
        packed = struct.pack(f"<{len(values)}{FORMATS[kind]}", *values)
        directory += struct.pack("<HHI", tag, kind, len(values) // (2 if kind in (RATIO, SIGNED_RATIO) else 1))
        directory += packed.ljust(4, b"\0") if len(packed) <= 4 else struct.pack("<I", 8 + len(data))
        data += packed + bytes(len(packed) % 2)
    Path(path).write_bytes(b"II*\0" + struct.pack("<I", 8 + len(data)) + data + directory + bytes(4))


def develop(opencl: str, copies: int = 1) -> tuple[numpy.ndarray, str]:
    """The last picture, and the log."""
    with tempfile.TemporaryDirectory() as folder:
        inputs = [shutil.copy("in.dng", f"{folder}/{copy}.dng") for copy in range(copies)]
        log = subprocess.run(["darktable-cli", folder, f"{folder}/$(FILE_NAME).pfm", "--core", "-d", "perf", "--conf",
                              f"opencl={opencl}"], capture_output=True, text=True, check=True).stdout
        return numpy.frombuffer(Path(inputs[-1]).with_suffix(".pfm").read_bytes()[-WIDTH * HEIGHT * 12:], "<f4"), log


def assert_agrees() -> None:
    picture, log = develop("true")
    wanted, _ = develop("false")
    assert log.count("on GPU, blended") >= 7, log
    difference = abs(picture - wanted).mean()
    assert wanted.std() > 0.05 and difference < 1e-3, f"off by {difference} on average"


y, x = numpy.mgrid[:HEIGHT, :WIDTH]
scene = 3000 * (1.1 + numpy.sin(x / 90 + x % 2 + y % 2) * numpy.cos(y / 70)) * (1 + (x // 256 + y // 256) % 2)
write_dng("in.dng", scene + numpy.random.default_rng(1).uniform(0, 100, scene.shape))
if __name__ == "__main__":
    assert_agrees()
