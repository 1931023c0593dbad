/* Which bits of the application's memory have been written, for the check for unset values. Memory that is
 * not followed counts as set. All of these do nothing without that check, and any thread may call them. */
#pragma once
#include "abi/check.h"
#include "devices/cpu/transfer.h"
#include "util/settings.h"

static inline bool checks_unset_values(void)
{
    return __builtin_expect(kernel_checks() & CHECK_UNINITIALIZED, false);
}

/* Begins to follow new memory. `owner` is as for shadow_of. */
void unset_follow(const void *owner, void *data, size_t size, bool is_set);

/* Stops following the memory that `address` lies in. */
void unset_forget(const void *address);

void unset_note_write(const struct box *target);
void unset_note_copy(const struct box *target, const struct box *source);

/* The shadow of these bytes, which has a 1 for each bit that is set. NULL while they all count as set. */
void *unset_shadow_at(uintptr_t address, size_t size);
