/* Arithmetic that every part needs. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define CONTAINER_OF(pointer, type, member) ((type *)((char *)(pointer) - offsetof(type, member)))

/* Runs a function at load time, before the constructors of a program linked to libweft.a. */
#define AT_LOAD __attribute__((constructor(102)))
/* A fork takes locks in the reverse order of registration, so an inner lock registers before an outer one. */
#define AT_LOAD_FIRST __attribute__((constructor(101)))
#define AT_LOAD_LAST __attribute__((constructor(103)))

enum { CACHE_LINE = 64 };

static inline uint64_t min_u64(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t max_u64(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static inline uint64_t divide_up(uint64_t value, uint64_t divisor)
{
    return value / divisor + (value % divisor != 0);
}

static inline uint64_t round_up(uint64_t value, uint64_t multiple)
{
    return divide_up(value, multiple) * multiple;
}

static inline bool is_power_of_two(uint64_t value)
{
    return value && !(value & (value - 1));
}
