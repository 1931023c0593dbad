"""The rows of `bench/compare builtins`, and the workload that each stands for."""
import re
from dataclasses import dataclass
from typing import Any

ELEMENTS = 16384  # few enough to stay in the cache
STEPS = 128

# Operands move a little at each step, so that no call can be hoisted out of the loop.
WORKLOAD = """\
//: options -cl-std=CL3.0 {options}
//: buffer in {storage} {inputs} uniform {low} {high}
//: buffer out {sum_storage} {elements} zero check {tolerance}
{directives}
//: run measure {items} 128 in out {storage}:{drift} {arguments}
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef {type} T;
{declarations}
kernel void measure(global {storage}{width} *in, global {sum_storage}{width} *out, {storage} drift{parameters})
{{
    size_t id = get_global_id(0), size = get_global_size(0);
    {storage}{width} a = in[id], b = in[id + size], c = in[id + 2 * size];
    {sum_storage}{width} sum = 0;
    for (int step = 0; step < {steps}; step++, a += drift, b -= drift, c += drift) {{
        T x = convert_{type}(a), y = convert_{type}(b), z = convert_{type}(c), second;
        int{width} n = (int)(id + step) % 13 - 6, count;
        sum += convert_{sum_storage}{width}({call});
    }}
    out[id] = sum;
}}
"""

# The type of buffer that carries each type; the rest travel as int.
STORAGE = {"half": "float", "float": "float", "double": "double", "long": "long", "ulong": "long"}


@dataclass
class Row:
    """Sums `call`, an expression of x, y and z of `type`, which lie between `low` and `high`.

    It may also use the int n, and T second and int count for further results. The sum is of `result`,
    a scalar type that is the operands' by default. `directives`, `parameters` and `arguments` add
    buffers and images."""
    name: str
    type: str
    call: str
    low: float
    high: float
    result: str = ""
    tolerance: float = 1e-3
    options: str = ""
    declarations: str = ""
    directives: str = ""
    parameters: str = ""
    arguments: str = ""

    def workload(self) -> str:
        element = self.type.rstrip("0123456789")
        width = self.type.removeprefix(element)
        storage = STORAGE.get(element, "int")
        return WORKLOAD.format_map(vars(self) | {
            "storage": storage, "sum_storage": STORAGE.get(self.result or element, "int"), "width": width,
            "elements": ELEMENTS, "inputs": 3 * ELEMENTS, "items": ELEMENTS // int(width or 1), "steps": STEPS,
            "drift": (self.high - self.low) * 1e-6 if storage in ("float", "double") else 7919,
            "parameters": self.parameters and f", {self.parameters}"})


def family(types: str, calls: str, low: float, high: float, **details: Any) -> list[Row]:
    """A row for each type and each call. Calls are separated by `;`, and a bare name is called on x."""
    rows = []
    for call in map(str.strip, calls.split(";")):
        name = re.findall(r"\w+", call)[0]
        rows += [Row(f"{name}_{type}", type, call if "(" in call else f"{call}(x)", low, high, **details)
                 for type in types.split()]
    return rows


REALS = "float double"
MATHS = [
    *family("float float4 double double4 half", "exp; sin", -8, 8, tolerance=1e-1),
    *family("float float4 double double4 half", "log; rsqrt", 0.1, 100, tolerance=1e-2),
    *family(REALS, "exp2; exp10; expm1; cos; sinpi; cospi; atan; atanpi; sinh; cosh; tanh; asinh; erf; erfc", -4, 4),
    *family(REALS, "sincos(x, &second) + second; atan2(x, y); hypot(x, y); cbrt", -8, 8, tolerance=1e-2),
    *family(REALS, "tan; tanpi", -0.45, 0.45),
    *family(REALS, "asin; acos; atanh", -0.99, 0.99),
    *family(REALS, "log2; log10; log1p; sqrt; acosh; lgamma; tgamma", 1, 12),
    *family("float float4 double", "pow(x, y)", 0.1, 8),
    *family(REALS, "powr(x, y); pown(x, n); rootn(x, n | 1)", 0.1, 8),
    *family(REALS, "fmod(x * 30, y); remainder(x * 32, y); remquo(x * 32, y, &count) + (count & 7)", 1, 10),
    *family(REALS, "floor; round; fract(x, &second) + second; frexp(x, &count) + count; ldexp(x, n)", -99, 99),
    *family("float", "ilogb; modf(x, &second) + second; nextafter(x, y); fdim(x, y); maxmag(x, y)", -99, 99),
    *family("float float8 double", "fma(x, y, z); fmax(x, y)", 0, 9),
    *family("float", "native_exp; native_log; native_sin; native_rsqrt; native_recip; native_sqrt; "
            "native_divide(x, y); native_powr(x, y); half_exp; half_cos", 0.1, 3, tolerance=1e-1),
]
COMMON = family("float float4", "clamp(x, y, y + 1); mix(x, y, z); smoothstep(y, y + 1, x); sign(x - y)", 0, 1)
GEOMETRIC = [
    *family("float4 double4", "dot(x, y) * z; length(x) * z; normalize; cross(x, y)", -2, 2, tolerance=1e-2),
    *family("float2", "distance(x, y) * z; fast_normalize", -2, 2, tolerance=1e-1),
]

EXACT: dict[str, Any] = {"low": -2000000000, "high": 2000000000, "tolerance": 0}
INTEGER = [
    *family("int uchar4 long", "add_sat(x, y); mul_hi(x, y); mad_sat(x, y, z); clz(x * y); rotate(x, y)", **EXACT),
    *family("int", "abs_diff(x, y); rhadd(x, y); popcount; mad24(x >> 9, y >> 9, z); clamp(x, y >> 2, y & INT_MAX)",
            **EXACT),
]
RELATIONAL = [
    *family("float float4", "select(x, y, isless(y, z)); bitselect(x, -x, y)", -9, 9),
    *family("float", "isnormal(x * y)", -9, 9, result="int"),
    *family("int4", "any(x & y) + z; shuffle(x, as_uint4(y)); shuffle2(x, y, (uint4)(7, 0, 5, 2)) ^ z", **EXACT),
]
CONVERSIONS = [
    *family("float", "convert_int_sat; convert_int_rte; convert_uchar_sat_rte; convert_long_sat", -300, 300,
            result="int"),
    *family("float4", "convert_uchar4_sat", -300, 300, result="int"),
    *family("int long", "convert_float_rtp", -2000000000, 2000000000, result="float", tolerance=1e-1),
    *family("int", "convert_short_sat(x >> 14)", **EXACT),
    *family("double", "convert_float_rtz; convert_half_rte", 1, 300, result="float"),
]

TABLE: dict[str, Any] = {"directives": "//: buffer table float 65536 uniform 1 2", "arguments": "table",
                         "parameters": "global float *table"}
VECTOR_MEMORY = [
    *family("float", "vload3(id + step, table).z; vload4(id / 2 + step, table + 1).y", 0, 1, **TABLE),
    *family("float", "vload_half(2 * (id + step) + 1, (global half *)table)", 0, 1, **TABLE),
    *family("float double", "(vstore_half_rtz(x, id + step % 8 * size, (global half *)table), y)", 0, 1, **TABLE),
]
BINS: dict[str, Any] = {"directives": "//: buffer bins int 16384 zero check 0", "arguments": "bins",
                        "parameters": "global int *bins"}
ATOMICS = [
    *family("int", "(atomic_add(bins + id, x), y); (atomic_max(bins, x), y); "
            "(atomic_fetch_add((global atomic_int *)bins + get_group_id(0), x), y)", **EXACT, **BINS),
    *family("int", "(atomic_inc(tally + (x & 255)), y)", **EXACT, arguments="local:1024",
            parameters="local int *tally"),
]
GROUPS = [
    *family("int float", "work_group_reduce_add; work_group_scan_inclusive_max; work_group_broadcast(x, 5)", 0, 1000),
    *family("int float", "sub_group_reduce_add; sub_group_scan_inclusive_max; sub_group_shuffle_xor(x, 5)", 0, 1000,
            declarations="__attribute__((intel_reqd_sub_group_size(16)))"),
]


def image_rows(storage: str) -> list[Row]:
    """Each kind of access to a 128x128 image: along rows, and anywhere with each filter."""
    along_rows, anywhere = "(int2)(id % 128, (id / 128 + step) % 128)", "(float2)(x, y)"
    calls = {"plain": f"dot(read_imagef(source, {along_rows}), (float4)z)",
             "border": f"dot(read_imagef(source, border, {along_rows} - 1), (float4)z)",
             "nearest": f"dot(read_imagef(source, nearest, {anywhere}), (float4)z)",
             "linear": f"dot(read_imagef(source, linear, {anywhere}), (float4)z)",
             "write": f"(write_imagef(target, {along_rows}, (float4)(x, y, z, 1)), z)"}
    samplers = ("constant sampler_t border = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST,"
                " nearest = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST,"
                " linear = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;")
    images = (f"//: image source {storage} 128x128 uniform 0 {256 if storage == 'uchar' else 1}\n"
              f"//: image target {storage} 128x128 zero")
    return [Row(f"image_{name}_{storage}", "float", call, 0, 1, tolerance=5e-2, declarations=samplers,
                directives=images, arguments="source target",
                parameters="read_only image2d_t source, write_only image2d_t target")
            for name, call in calls.items()]


IMAGES = [*image_rows("uchar"), *image_rows("float")]

ROWS = {row.name: row for row in [*MATHS, *COMMON, *GEOMETRIC, *INTEGER, *RELATIONAL, *CONVERSIONS, *VECTOR_MEMORY,
                                  *ATOMICS, *GROUPS, *IMAGES]}
