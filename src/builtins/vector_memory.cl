/* vload and vstore, with their half forms. Each is one access, which the vectorizer can widen whole. */
#include "builtins/overloads.h"

#define UNALIGNED(T, N) PASTE(unaligned_, VECTOR(T, N))

#define DEFINE_LOAD(T, N, SPACE)                                       \
    OVERLOAD VECTOR(T, N) vload##N(size_t offset, const SPACE T *base) \
    {                                                                  \
        return *(const SPACE UNALIGNED(T, N) *)(base + offset * N);    \
    }
#define DEFINE_STORE(T, N, SPACE)                                            \
    OVERLOAD void vstore##N(VECTOR(T, N) data, size_t offset, SPACE T *base) \
    {                                                                        \
        *(SPACE UNALIGNED(T, N) *)(base + offset * N) = data;                \
    }
#define DEFINE_ACCESSES(T, N)                                                 \
    typedef VECTOR(T, N) UNALIGNED(T, N) __attribute__((aligned(sizeof(T)))); \
    FOR_READABLE_SPACES(DEFINE_LOAD, T, N)                                    \
    FOR_WRITABLE_SPACES(DEFINE_STORE, T, N)
FOR_ALL_TYPES(FOR_VECTOR_WIDTHS, DEFINE_ACCESSES)

/* ---- Halves in memory, floats or doubles in registers ---- */

typedef half unaligned_half;

/* In halves. The aligned forms give a vector of 3 the room of 4. */
#define PACKED_STRIDE(N) (N + 0 ?: 1)
#define ALIGNED_STRIDE(N) vec_step(half##N)

#define DEFINE_HALF_LOAD(name, STRIDE, N, SPACE)                                                 \
    OVERLOAD float##N name##N(size_t offset, const SPACE half *base)                             \
    {                                                                                            \
        return convert_float##N(*(const SPACE UNALIGNED(half, N) *)(base + offset * STRIDE(N))); \
    }
#define DEFINE_HALF_STORE(name, STRIDE, T, N, rounding, SPACE)                                      \
    OVERLOAD void name##N##rounding(T##N data, size_t offset, SPACE half *base)                     \
    {                                                                                               \
        *(SPACE UNALIGNED(half, N) *)(base + offset * STRIDE(N)) = convert_half##N##rounding(data); \
    }
#define DEFINE_HALF_STORES(name, STRIDE, T, N)                       \
    FOR_WRITABLE_SPACES(DEFINE_HALF_STORE, name, STRIDE, T, N, )     \
    FOR_WRITABLE_SPACES(DEFINE_HALF_STORE, name, STRIDE, T, N, _rte) \
    FOR_WRITABLE_SPACES(DEFINE_HALF_STORE, name, STRIDE, T, N, _rtz) \
    FOR_WRITABLE_SPACES(DEFINE_HALF_STORE, name, STRIDE, T, N, _rtp) \
    FOR_WRITABLE_SPACES(DEFINE_HALF_STORE, name, STRIDE, T, N, _rtn)
#define DEFINE_HALF_ACCESSES(load, store, STRIDE, N)       \
    FOR_READABLE_SPACES(DEFINE_HALF_LOAD, load, STRIDE, N) \
    DEFINE_HALF_STORES(store, STRIDE, float, N)            \
    DEFINE_HALF_STORES(store, STRIDE, double, N)

FOR_WIDTHS(DEFINE_HALF_ACCESSES, vload_half, vstore_half, PACKED_STRIDE)
FOR_VECTOR_WIDTHS(DEFINE_HALF_ACCESSES, vloada_half, vstorea_half, ALIGNED_STRIDE)
