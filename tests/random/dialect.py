"""What a kernel's file defines if it mentions it. A macro stands for what OpenCL C and the oracle's C spell
differently, or where C leaves undefined what Weft defines; oracle/opencl_c.h has the other half."""

RECORD = "typedef struct { char tag; float weight; ushort list[3]; ulong key; uint2 pair; } record;"
TABLES = {
    "record": RECORD,
    "small_record": "typedef struct { char tag; uchar flags[3]; short low; ushort high; uint key; } small_record;",
    **{f"{type}_fields": f"typedef struct {{ {type} f0, f1, f2, f3; }} {type}_fields;"
       for type in "char uchar short ushort int uint long ulong float double".split()},
    "view": "typedef struct { global void *pointer; } view;",
    "small_table": "constant uint small_table[8] = {3, 1, 4, 0x15926535, 8, 9, 0xf9323846, 2};",
    "byte_table": f"constant uchar byte_table[40] = {{{', '.join(str(i * 97 % 256) for i in range(40))}}};",
}
SPELLINGS = {
    "VECTOR": "#define VECTOR(T, ...) ((T)(__VA_ARGS__))",
    "SHIFT_LEFT": "#define SHIFT_LEFT(a, b) ((a) << (b))",
    "SHIFT_RIGHT": "#define SHIFT_RIGHT(a, b) ((a) >> (b))",
    "TO_INTEGER": "#define TO_INTEGER(T, x) ((T)(x))",
    # Clang warns of a division of literals by zero, and gives it a value of its own.
    "DIVIDE": "#define DIVIDE(a, b) ({ __auto_type divisor = (b); (a) / divisor; })",
    "REMAINDER": "#define REMAINDER(a, b) ({ __auto_type divisor = (b); (a) % divisor; })",
    "MISALIGNED": "#define MISALIGNED(space, T, row, at) (*({ space char *it = row; (space T *)(it + at); }))",
    "UNSET": "#define UNSET",
    "ACTIVE_LANES": "#define ACTIVE_LANES(expected) sub_group_non_uniform_reduce_add(1u)",
    "FIRST_ACTIVE": "#define FIRST_ACTIVE(x) sub_group_broadcast_first(x)",
    "LOCAL_VARIABLE": "#define LOCAL_VARIABLE local",
    "GROUPS_RUN_TOGETHER": "#define GROUPS_RUN_TOGETHER true",
    "PAUSE": "#define PAUSE",
    "int128": "typedef long long int128;",
    "uint128": "typedef unsigned long long uint128;",
}
# Clang folds operations on literals as it parses. A variable keeps them for the driver.
UNFOLDED_SPELLINGS = {
    "TO_INTEGER": "#define TO_INTEGER(T, x) ({ __auto_type real = (x); (T)real; })",
}


def definitions(words: set[str], may_fold: bool) -> str:
    spellings = SPELLINGS if may_fold else SPELLINGS | UNFOLDED_SPELLINGS
    spelled, tables = ("".join(f"{text}\n" for name, text in texts.items() if name in words)
                       for texts in (spellings, TABLES))
    return (spelled and f"#ifdef __OPENCL_C_VERSION__\n{spelled}#endif\n") + tables
