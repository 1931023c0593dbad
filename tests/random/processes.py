"""The programs that run a kernel's file: the driver's runner, the oracle, and the compilers that feed them."""
import os
import re
import select
import subprocess
import time
from pathlib import Path

FINISHED, HUNG = b"done\n", b"no answer"
CLANG = "clang-22"
# Without the driver in front of it, one process of Clang takes many files.
HOST_COMPILER = [CLANG, "-cc1", "-std=gnu23", "-O0", "-w", "-fwrapv", "-relaxed-aliasing", "-ffp-contract=off",
                 "-flax-vector-conversions=none", "-fno-builtin", "-mrelocation-model", "pic", "-pic-level", "2"]
IDLE_SECONDS = 120
VECTOR_WIDENING = re.compile(rb"convert_(short\d+Dv\d+_c|int\d+Dv\d+_[cs]|long\d+Dv\d+_[csi]|"
                             rb"ushort\d+Dv\d+_h|uint\d+Dv\d+_[ht]|ulong\d+Dv\d+_[htj])")


class Runner:
    """A process that runs kernel files under one set of settings, and is started again after a crash."""

    def __init__(self, program: Path, environment: dict[str, str]) -> None:
        self.program, self.environment = program, os.environ | environment
        self.process: subprocess.Popen[bytes] | None = None

    def cpu_seconds(self) -> float:
        assert self.process
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def run(self, path: Path, request: str, seconds: float) -> bytes:
        """What the kernel changed, ending in FINISHED; or else what went wrong. The limit is on CPU time, so that
        it can be short on a busy machine."""
        self.process = self.process or subprocess.Popen(
            [self.program], env=self.environment, bufsize=0, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT)
        assert self.process.stdin and self.process.stdout
        limit, deadline = self.cpu_seconds() + seconds, time.monotonic() + IDLE_SECONDS + seconds
        self.process.stdin.write(f"{path}\t{request}\n".encode())
        output = b""
        while not output.endswith(FINISHED):
            while not select.select([self.process.stdout], [], [], 0.2)[0]:
                if self.cpu_seconds() > limit or time.monotonic() > deadline:
                    self.stop()
                    return HUNG
            if not (more := self.process.stdout.read(1 << 16)):
                said = [line for line in output.splitlines() if not line.startswith((b"launch", b"sub-groups"))]
                return b"%s (exit %d)" % (b" ".join(said[:1]), self.stop())
            output += more
        return output

    def stop(self) -> int:
        process, self.process = self.process, None
        if not process:
            return 0
        process.kill()
        process.communicate()
        return process.returncode


def precompile_header(path: Path) -> None:
    subprocess.run([*HOST_COMPILER, "-emit-pch", Path(__file__).parent / "oracle/opencl_c.h", "-o", path], check=True)


def with_entry(text: str) -> str:
    """Adds the function through which the oracle passes arguments, each in a word."""
    parameters = re.findall(r"kernel void test\((.*)\)", text)[0].split(", ")
    types = [re.sub(r"\w+$", "", parameter) for parameter in parameters]
    arguments = ", ".join(f"*({type} *)&words[{i}]" for i, type in enumerate(types))
    return f"{text}\nvoid enter_kernel(ulong *words) {{ test({arguments}); }}\n"


def compile_for_host(paths: list[Path], header: Path, quietly: bool = False) -> bool:
    """Leaves NAME.so beside each NAME.cl. An error raises, unless it is to be returned quietly."""
    for path in paths:
        path.with_suffix(".c").write_text(with_entry(path.read_text()))
    sources = [path.with_suffix(".c") for path in paths]
    if sources and subprocess.run([*HOST_COMPILER, "-include-pch", header, "-emit-obj", *sources],
                                  capture_output=quietly, check=not quietly).returncode:
        return False
    for path in paths:
        subprocess.run(["ld", "-shared", path.with_suffix(".o"), "-o", path.with_suffix(".so")], check=True)
    return True


def compile_to_spirv(path: Path, level: str) -> bool:
    """Leaves NAME.spv, unless Clang fails or its module cannot be trusted. It widens an integer of an odd size
    without clearing the new bits, and `convert_` extends a vector the wrong way if both types have one signedness."""
    module = path.with_suffix(".spv")
    try:
        clang = subprocess.run(
            [CLANG, "--target=spirv64", "-cl-std=CL3.0", level, "-fwrapv", "-fno-strict-aliasing", "-w",
             "-fno-crash-diagnostics", "-mllvm", "-print-isel-input", "-c", path, "-o", module],
            capture_output=True, timeout=30, env=os.environ | {"LLVM_DISABLE_SYMBOLIZATION": "1"})
    except subprocess.TimeoutExpired:
        return False
    widths = set(map(int, re.findall(rb"[ (]i(\d+) ", clang.stderr)))
    return (clang.returncode == 0 and widths <= {1, 8, 16, 32, 64} and not VECTOR_WIDENING.search(clang.stderr)
            and subprocess.run(["spirv-val", module], capture_output=True).returncode == 0)
