/* Sets of failures. They take no memory, since a lack of that is the usual cause. */
#include "runtime/core/fault.h"
#include "util/common.h"

static uint64_t recent_before(struct fault_numbers numbers, uint64_t newest)
{
    return newest - numbers.newest < 64 ? numbers.recent << (newest - numbers.newest) : 0;
}

struct fault_numbers fault_numbers_merge(struct fault_numbers a, struct fault_numbers b)
{
    uint64_t newest = max_u64(a.newest, b.newest);
    return (struct fault_numbers){max_u64(a.all_up_to, b.all_up_to), newest,
                                  recent_before(a, newest) | recent_before(b, newest)};
}

struct fault fault_create(struct failures *failures, cl_int status)
{
    uint64_t number = ++failures->count, slot = number % FAILURE_SLOTS;
    for (unsigned tries = 0; tries < FAILURE_SLOTS; tries++, slot = (slot + 1) % FAILURE_SLOTS)
        if (atomic_compare_exchange_strong(&failures->slots[slot], &(uint64_t){0}, number))
            break;
    return (struct fault){status, UINT64_C(1) << slot, number};
}

static uint64_t unreported_slots(const struct failures *failures, struct fault fault)
{
    uint64_t unreported = 0;
    for (uint64_t rest = fault.slots; rest; rest &= rest - 1) {
        uint64_t number = failures->slots[__builtin_ctzll(rest)];
        if (number && number <= fault.newest)
            unreported |= rest & -rest;
    }
    return unreported;
}

struct fault fault_merge(const struct failures *failures, struct fault a, struct fault b)
{
    uint64_t of_a = unreported_slots(failures, a), of_b = unreported_slots(failures, b);
    cl_int status = of_a ? a.status : of_b ? b.status : CL_SUCCESS;
    return (struct fault){status, of_a | of_b, max_u64(a.newest, b.newest)};
}

void fault_mark_reported(struct failures *failures, struct fault fault)
{
    for (uint64_t rest = fault.slots; rest; rest &= rest - 1) {
        _Atomic uint64_t *slot = &failures->slots[__builtin_ctzll(rest)];
        uint64_t number = *slot;
        if (number <= fault.newest)
            atomic_compare_exchange_strong(slot, &number, 0);
    }
}
