/* The atomic functions of OpenCL C 2.0, with those of cl_ext_float_atomics.
 * Memory is coherent, so every scope is the widest. `volatile` is cast away throughout, as it would keep
 * the compiler from merging operations. */
#include "builtins/atomics/extremes.h"

#define UNWRAP(...) __VA_ARGS__

/* Given the form that takes an order, defines the form that also takes a scope and the one with neither. */
#define DEFINE_OTHER_FORMS(R, name, parameters, arguments)                          \
    OVERLOAD R name##_explicit(UNWRAP parameters, memory_order order, memory_scope) \
    {                                                                               \
        return name##_explicit(UNWRAP arguments, order);                            \
    }                                                                               \
    OVERLOAD R name parameters                                                      \
    {                                                                               \
        return name##_explicit(UNWRAP arguments, memory_order_seq_cst);             \
    }

/* For loads and updates, the orders between these two compile to the same instructions as the stronger. */
#define ORDERED(order, builtin, ...)                                        \
    (order == memory_order_relaxed ? builtin(__VA_ARGS__, __ATOMIC_RELAXED) \
                                   : builtin(__VA_ARGS__, __ATOMIC_SEQ_CST))

#define DEFINE_UPDATE(name, builtin, SPACE, T, OPERAND)                                         \
    OVERLOAD T atomic_##name##_explicit(volatile SPACE atomic_##T *object, OPERAND operand,     \
                                        memory_order order)                                     \
    {                                                                                           \
        return ORDERED(order, builtin, (SPACE T *)object, (T)operand);                          \
    }                                                                                           \
    DEFINE_OTHER_FORMS(T, atomic_##name, (volatile SPACE atomic_##T * object, OPERAND operand), \
                       (object, operand))

#define DEFINE_ARITHMETIC(SPACE, T, OPERAND)                        \
    DEFINE_UPDATE(fetch_add, __atomic_fetch_add, SPACE, T, OPERAND) \
    DEFINE_UPDATE(fetch_sub, __atomic_fetch_sub, SPACE, T, OPERAND) \
    DEFINE_UPDATE(fetch_min, fetch_min, SPACE, T, OPERAND)          \
    DEFINE_UPDATE(fetch_max, fetch_max, SPACE, T, OPERAND)

#define DEFINE_INTEGER_UPDATES(SPACE, T, OPERAND)                   \
    DEFINE_ARITHMETIC(SPACE, T, OPERAND)                            \
    DEFINE_UPDATE(fetch_and, __atomic_fetch_and, SPACE, T, OPERAND) \
    DEFINE_UPDATE(fetch_or, __atomic_fetch_or, SPACE, T, OPERAND)   \
    DEFINE_UPDATE(fetch_xor, __atomic_fetch_xor, SPACE, T, OPERAND)

/* Loads, stores and exchanges move bits, whatever the type. */
#define STORE(SPACE, T, object, value, order) \
    __atomic_store_n((SPACE SIGNED(T) *)object, *(SIGNED(T) *)&value, order)

#define DEFINE_STORES(SPACE, T, VALUE)                                                                      \
    OVERLOAD void atomic_store(volatile SPACE atomic_##T *object, VALUE value)                              \
    {                                                                                                       \
        STORE(SPACE, T, object, value, __ATOMIC_SEQ_CST);                                                   \
    }                                                                                                       \
    OVERLOAD void atomic_store_explicit(volatile SPACE atomic_##T *object, VALUE value, memory_order order) \
    {                                                                                                       \
        STORE(SPACE, T, object, value, order);                                                              \
    }                                                                                                       \
    OVERLOAD void atomic_store_explicit(volatile SPACE atomic_##T *object, VALUE value, memory_order order, \
                                        memory_scope)                                                       \
    {                                                                                                       \
        STORE(SPACE, T, object, value, order);                                                              \
    }

#define DEFINE_ACCESSES(SPACE, T)                                                                       \
    OVERLOAD void atomic_init(volatile SPACE atomic_##T *object, T value)                               \
    {                                                                                                   \
        *(SPACE T *)object = value;                                                                     \
    }                                                                                                   \
    OVERLOAD T atomic_load_explicit(volatile SPACE atomic_##T *object, memory_order order)              \
    {                                                                                                   \
        return AS(T, (SIGNED(T))ORDERED(order, __atomic_load_n, (SPACE SIGNED(T) *)object));            \
    }                                                                                                   \
    OVERLOAD T atomic_exchange_explicit(volatile SPACE atomic_##T *object, T value, memory_order order) \
    {                                                                                                   \
        return AS(T, (SIGNED(T))ORDERED(order, __atomic_exchange_n, (SPACE SIGNED(T) *)object,          \
                                        AS(SIGNED(T), value)));                                         \
    }                                                                                                   \
    DEFINE_OTHER_FORMS(T, atomic_load, (volatile SPACE atomic_##T * object), (object))                  \
    DEFINE_STORES(SPACE, T, T)                                                                          \
    DEFINE_OTHER_FORMS(T, atomic_exchange, (volatile SPACE atomic_##T * object, T value), (object, value))

#define COMPARE_EXCHANGE(object, expected, desired, order) \
    __atomic_compare_exchange_n(object, expected, desired, false, order, order)

#define DEFINE_COMPARE_EXCHANGE(name, SPACE, T, EXPECTED_SPACE)                                             \
    OVERLOAD bool name##_explicit(volatile SPACE atomic_##T *object, EXPECTED_SPACE T *expected, T desired, \
                                  memory_order success, memory_order failure)                               \
    {                                                                                                       \
        return ORDERED(max((int)success, (int)failure), COMPARE_EXCHANGE, (SPACE SIGNED(T) *)object,        \
                       (EXPECTED_SPACE SIGNED(T) *)expected, AS(SIGNED(T), desired));                       \
    }                                                                                                       \
    OVERLOAD bool name##_explicit(volatile SPACE atomic_##T *object, EXPECTED_SPACE T *expected, T desired, \
                                  memory_order success, memory_order failure, memory_scope)                 \
    {                                                                                                       \
        return name##_explicit(object, expected, desired, success, failure);                                \
    }                                                                                                       \
    OVERLOAD bool name(volatile SPACE atomic_##T *object, EXPECTED_SPACE T *expected, T desired)            \
    {                                                                                                       \
        return name##_explicit(object, expected, desired, memory_order_seq_cst, memory_order_seq_cst);      \
    }

#define DEFINE_COMPARE_EXCHANGES(SPACE, T, EXPECTED_SPACE)                            \
    DEFINE_COMPARE_EXCHANGE(atomic_compare_exchange_strong, SPACE, T, EXPECTED_SPACE) \
    DEFINE_COMPARE_EXCHANGE(atomic_compare_exchange_weak, SPACE, T, EXPECTED_SPACE)

#define DEFINE_INTEGER(SPACE, T)        \
    DEFINE_ACCESSES(SPACE, T)           \
    DEFINE_INTEGER_UPDATES(SPACE, T, T) \
    FOR_WRITABLE_SPACES(DEFINE_COMPARE_EXCHANGES, SPACE, T)

#define DEFINE_FLOAT(SPACE, T)     \
    DEFINE_ACCESSES(SPACE, T)      \
    DEFINE_ARITHMETIC(SPACE, T, T) \
    FOR_WRITABLE_SPACES(DEFINE_COMPARE_EXCHANGES, SPACE, T)

#define DEFINE_FLAG(SPACE)                                                                                \
    OVERLOAD bool atomic_flag_test_and_set_explicit(volatile SPACE atomic_flag *flag, memory_order order) \
    {                                                                                                     \
        return atomic_exchange_explicit(flag, 1, order);                                                  \
    }                                                                                                     \
    OVERLOAD void atomic_flag_clear_explicit(volatile SPACE atomic_flag *flag, memory_order order)        \
    {                                                                                                     \
        atomic_store_explicit(flag, 0, order);                                                            \
    }                                                                                                     \
    DEFINE_OTHER_FORMS(bool, atomic_flag_test_and_set, (volatile SPACE atomic_flag * flag), (flag))       \
    DEFINE_OTHER_FORMS(void, atomic_flag_clear, (volatile SPACE atomic_flag * flag), (flag))

/* The updates of mixed signs are those of atomic_uintptr_t and atomic_intptr_t.
 * Clang declares the value that is stored in an atomic_half as an atomic_half itself. */
#define DEFINE_SPACE(SPACE)                    \
    DEFINE_INTEGER(SPACE, int)                 \
    DEFINE_INTEGER(SPACE, uint)                \
    DEFINE_INTEGER(SPACE, long)                \
    DEFINE_INTEGER(SPACE, ulong)               \
    DEFINE_INTEGER_UPDATES(SPACE, ulong, long) \
    DEFINE_INTEGER_UPDATES(SPACE, long, ulong) \
    FOR_FLOAT_TYPES(DEFINE_FLOAT, SPACE)       \
    DEFINE_STORES(SPACE, half, atomic_half)    \
    DEFINE_FLAG(SPACE)

DEFINE_SPACE(global)
DEFINE_SPACE(local)
DEFINE_SPACE(generic)
