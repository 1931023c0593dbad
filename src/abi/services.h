/* The calls that kernels make into the driver. Each runs once for every active work-item. */
#pragma once
#include "abi/checking.h"
#include "abi/launch.h"

enum print_kind { PRINT_END, PRINT_INTEGER, PRINT_FLOAT, PRINT_POINTER };

/* The type of one argument of printf. */
struct print_argument {
    uint8_t kind;
    uint8_t bytes; /* of one element */
    uint8_t count; /* of elements */
};

/* The range of a launch, laid out like OpenCL C's ndrange_t. */
struct ndrange {
    uint32_t work_dim;
    uint64_t offset[3], global_size[3], local_size[3];
};

struct device_event;

/* A kernel or a marker that a kernel enqueues. */
struct enqueue_request {
    void *queue;
    const struct ndrange *range; /* NULL for a marker. The local size is 0 if the driver is to choose */
    uint64_t kernel_index;       /* an index into program_info.kernels */
    const void *block;           /* a block literal, which starts with its size and alignment */
    const uint64_t *local_sizes;
    uint32_t local_count, wait_count;
    struct device_event *const *wait_list;
    struct device_event **event;
};

/* X(result, name, parameters...), each after a first `struct worker *`. */
#define SERVICES(X)                                                                                      \
    X(int32_t, enqueue, const struct enqueue_request *request)                                           \
    X(void, fail_assertion, const char *condition, const char *file, int32_t line, const char *function, \
      uint64_t global_x, uint64_t global_y, uint64_t global_z, uint64_t local_x, uint64_t local_y,       \
      uint64_t local_z)                                                                                  \
    X(void *, default_queue)                                                                             \
    X(uint32_t, group_limit, uint64_t kernel_index)                                                      \
    X(uint32_t, sub_group_size)                                                                          \
    X(struct device_event *, create_event)                                                               \
    X(uint32_t, is_valid_event, struct device_event *event)                                              \
    X(void, retain_event, struct device_event *event)                                                    \
    X(void, release_event, struct device_event *event)                                                   \
    X(void, set_event_status, struct device_event *event, int32_t status)                                \
    X(void, capture_times, struct device_event *event, void *times)                                      \
    CHECK_SERVICES(X)

/* An item is a global linear id. */
#define CHECK_SERVICES(X)                                                                                  \
    X(void, check_report, const struct check_sites *sites, uint32_t site, uint32_t problem, uint64_t item, \
      const struct check_object *object, uint64_t first, uint64_t second)                                  \
    X(void, check_report_pixel, const struct check_sites *sites, uint32_t site, uint64_t item,             \
      uint64_t data, int32_t x, int32_t y, int32_t z, uint32_t writes)                                     \
    X(void, check_divergence, const struct check_sites *sites, uint64_t first, uint64_t second)            \
    X(void, check_race, const struct check_sites *sites, uint32_t site, const struct check_object *object, \
      uint64_t offset, uint64_t bytes, const uint64_t *place, uint64_t plane_length, uint64_t stamp,       \
      uint64_t address, uint32_t value_form, uint64_t value)                                               \
    X(void, check_release, uint64_t global_stamp, uint64_t local_stamp)                                    \
    X(void, check_acquire, uint64_t global_stamp, uint64_t local_stamp)                                    \
    X(void, check_note_pointer, uint64_t address, const struct check_object *object, uint64_t offset)      \
    X(const struct check_object *, check_find_object, uint64_t address, uint32_t is_computed)              \
    X(void, check_note_initial_pointers, const struct initial_pointer *pointers, uint32_t count)           \
    X(void, check_copy, uint32_t site, uint32_t kind, const uint64_t *stamps, uint64_t position,           \
      uint64_t bytes)                                                                                      \
    X(void, check_wait, uint64_t event)                                                                    \
    X(void, check_beside_copies, const struct check_sites *sites, uint32_t site, uint64_t item,            \
      const struct check_object *object, uint64_t offset, uint32_t kind, const uint64_t *stamps,           \
      uint64_t position, uint64_t bytes)

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parts of a declaration. */
#ifdef __OPENCL_C_VERSION__
/* lower/services.c turns calls of these into calls through `worker.services`. */
#define X(result, name, ...) result __weft_service_##name(struct worker *worker __VA_OPT__(, ) __VA_ARGS__);
SERVICES(X)
#else
#define X(result, name, ...) result (*name)(struct worker * worker __VA_OPT__(, ) __VA_ARGS__);
struct services {
    /* `types` ends with PRINT_END. A uint64_t follows for each element of each argument: an integer
     * extended with zeros, the bits of a double, or an address. */
    int32_t (*print)(struct worker *worker, const char *format, const struct print_argument *types, ...);
    SERVICES(X)
};
#endif
#undef X
/* NOLINTEND(bugprone-macro-parentheses) */
