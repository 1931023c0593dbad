/* What a command does to memory, as the checks of the API see it. */
#pragma once
#include "abi/check.h"
#include "devices/cpu/transfer.h"
#include "runtime/watch/call_site.h"
#include "runtime/watch/spans.h"
#include "weft/opencl.h"

/* The bytes of a memory object, of an allocation, or of the host. */
struct region {
    struct box box;
    const char *noun; /* a constant, such as "a buffer" */
    size_t size;      /* of that, or 0 if it is not known */
    cl_mem_flags flags;
    /* The object or allocation that owns the bytes. NULL where they may be used while they are mapped. */
    const void *owner;
};

struct access {
    struct region region;
    unsigned uses;    /* a set of enum use */
    const char *verb; /* a constant, or NULL to go by the uses */

    /* A kernel is taken to use all that an argument reaches. The rest is a sign that it may use only a part.
     */
    char *route; /* "argument 'a' of kernel 'k'", owned by the list; NULL if it is no kernel's */
    unsigned optional_uses;
    bool has_global_offset;
    uint64_t values; /* a digest of the arguments that are passed by value */
};

struct accesses {
    struct access *items;
    size_t count, capacity;
};

/* Takes the route. Leaves out an access to nothing, and any for which memory is short. */
void accesses_add(struct accesses *list, struct access access);
void accesses_free(struct accesses *list);

/* Bytes that go by pointer. */
struct region region_of_host(struct box box);

/* Such as "a buffer of 256 bytes". */
struct region_name {
    char text[64];
};
struct region_name region_name(const struct region *region);

/* From the access's first byte to its last. */
struct span access_span(const struct access *access, uint64_t number);

static inline bool access_writes(const struct access *access)
{
    return access->uses & USE_WRITES;
}

const char *access_verb(const struct access *access);

/* `heading` names the party's role in a finding. */
struct party access_party(const char *heading, const struct call_site *site, const struct access *access);

/* Reports a kernel that writes what kernels may only read, or the reverse. */
void access_check_flags(const struct call_site *site, const struct access *access);

enum conflict { CONFLICT_NONE, CONFLICT_POSSIBLE, CONFLICT_LIKELY };

/* Ends the sentence of a warning that would be an error but for doubt. */
#define UNLESS_LEFT_ALONE "; that is right only if the kernel leaves those bytes alone"

/* Whether they conflict even if each kernel skips its optional uses, provided that they share bytes. */
bool accesses_always_clash(const struct access *a, const struct access *b);

/* Whether the two need an order. */
enum conflict accesses_conflict(const struct access *a, const struct access *b);
