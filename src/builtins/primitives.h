/* What the library cannot say in OpenCL C. These are only declared; the compiler resolves them. */
#pragma once
#include "abi/launch.h"
#include "abi/vector_operation.h"

#define PRIMITIVE_CONST __attribute__((const))

/* ---- Where a work-item is. A dimension must be a literal 0, 1 or 2. ---- */

PRIMITIVE_CONST size_t __weft_global_id(uint dimension);
PRIMITIVE_CONST size_t __weft_local_id(uint dimension);
PRIMITIVE_CONST size_t __weft_group_id(uint dimension);
PRIMITIVE_CONST size_t __weft_local_size(uint dimension); /* of this group */
PRIMITIVE_CONST constant struct launch *__weft_launch(void);
PRIMITIVE_CONST global struct worker *__weft_worker(void);

/* ---- Groups. One thread runs a whole group. ---- */

/* Returns once every work-item of the group has reached it or has returned. */
void __weft_barrier(void);

/* Room for the collectives, aligned to 128 bytes: 16 bytes for each work-item, and 256 more. */
PRIMITIVE_CONST local void *__weft_group_scratch(void);

/* ---- Vectors. A kernel that calls these runs each sub-group as one vector. ---- */

PRIMITIVE_CONST uint __weft_max_sub_group_size(void); /* a constant, at most 64 */

/* Keeps memory accesses from moving across it. The lanes already run in step. */
void __weft_vector_barrier(void);

/* Bit i is set if lane i is active and its `condition` is true. */
ulong __weft_vector_ballot(bool condition);

/* shuffle: the `value` of lane `source`, which is taken modulo the size.
 * reduce:  the fold over each run of `cluster` lanes; 0 stands for the whole vector.
 * scan:    the fold over the lanes before this one, and over this one too if `is_inclusive`.
 * Inactive lanes count as `identity`, and give a shuffle 0. `operation` and `is_inclusive` must be constants
 * once inlined. */
#define DECLARE_VECTOR_PRIMITIVES(T)                                               \
    T __weft_vector_shuffle_##T(T value, uint source);                             \
    T __weft_vector_reduce_##T(T value, T identity, uint operation, uint cluster); \
    T __weft_vector_scan_##T(T value, T identity, uint operation, bool is_inclusive);

DECLARE_VECTOR_PRIMITIVES(uchar)
DECLARE_VECTOR_PRIMITIVES(ushort)
DECLARE_VECTOR_PRIMITIVES(uint)
DECLARE_VECTOR_PRIMITIVES(ulong)
DECLARE_VECTOR_PRIMITIVES(half)
DECLARE_VECTOR_PRIMITIVES(float)
DECLARE_VECTOR_PRIMITIVES(double)

/* ---- Two conventions ----
 * A `const` function of scalars that is declared as __weft_lanewise_NAME is widened like an
 * arithmetic instruction, into __weft_lanewise_NAME.vLANES, and codegen/lower_lanewise.c then maps it
 * to the target. It may run on the garbage of inactive lanes.
 * A library function marked `noinline` stays a call and keeps its explicit vectors. It runs once for
 * each active lane, and may call none of the primitives above. */
