"""x264 encodes a clip with its look-ahead on OpenCL, and with that of its own CPU code."""
import os
import re
import subprocess
from pathlib import Path

SIZE = "480x272" if "WEFT_CHECK" in os.environ else "1280x720"

subprocess.run(f"ffmpeg -v error -y -f lavfi -i testsrc2=size={SIZE} -frames:v 60 -pix_fmt yuv420p in.y4m".split(),
               check=True)


def encode(*options: str) -> tuple[float, bytes]:
    """The signal's ratio to the noise in dB, and the stream."""
    log = subprocess.run(["x264", *options, "--preset=faster", "--psnr", "--output=out.264", "in.y4m"],
                         capture_output=True, text=True, check=True).stderr
    assert "--opencl" not in options or ("OpenCL acceleration enabled" in log and "OpenCL:" not in log), log
    return float(re.findall(r"Global:(\S+)", log)[-1]), Path("out.264").read_bytes()


quality, stream = encode("--opencl")
assert encode("--opencl")[1] == stream, "the second run, from x264's saved binary, gives another stream"
# The two look-aheads search differently, so they only come close.
wanted_quality, wanted_stream = encode()
assert abs(quality - wanted_quality) < 0.3, f"{quality} dB, not {wanted_quality}"
assert abs(len(stream) / len(wanted_stream) - 1) < 0.05, f"{len(stream)} bytes, not {len(wanted_stream)}"
