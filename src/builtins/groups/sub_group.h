/* What the sub-group builtins share. A sub-group is a run of linear local ids that runs as one vector. */
#pragma once
#include "builtins/groups/operations.h"
#include "builtins/primitives.h"

/* Calls the primitive for T's kind of lane: signs matter only to the operation. */
#define LANE_char uchar
#define LANE_short ushort
#define LANE_int uint
#define LANE_long ulong
#define LANE_uchar uchar
#define LANE_ushort ushort
#define LANE_uint uint
#define LANE_ulong ulong
#define LANE_half half
#define LANE_float float
#define LANE_double double
#define VECTOR_PRIMITIVE(name, T, ...) ((T)PASTE(__weft_vector_##name##_, LANE_##T)(__VA_ARGS__))

/* from_lane(x, lane): the x of another work-item of the sub-group, for scalars and vectors. */
#define DEFINE_VECTOR_FROM_LANE(T, N, LOW_N, low, HIGH_N, high)               \
    static OVERLOAD __attribute__((unused)) T##N from_lane(T##N x, uint lane) \
    {                                                                         \
        return (T##N)(from_lane(x.low, lane), from_lane(x.high, lane));       \
    }
#define DEFINE_FROM_LANE(T)                           \
    INLINE T from_lane(T x, uint lane)                \
    {                                                 \
        return VECTOR_PRIMITIVE(shuffle, T, x, lane); \
    }                                                 \
    FOR_SPLITS(DEFINE_VECTOR_FROM_LANE, T)
FOR_ALL_TYPES(DEFINE_FROM_LANE)
