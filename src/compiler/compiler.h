/* All that the runtime sees of the compiler. Every call is thread-safe and keeps no state, so each
 * result can be stored and used by another process. */
#pragma once
#include "abi/checking.h"
#include "abi/launch.h"
#include "compiler/target.h"
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

/* Bytes from malloc, owned by whoever receives them. */
struct blob {
    void *data;
    size_t size;
};

/* ---- Programs: portable IR, before any builtin is linked ---- */

enum build_status { BUILD_OK, BUILD_BAD_OPTIONS, BUILD_FAILED, BUILD_BAD_INPUT, BUILD_NO_MEMORY };

struct named_text {
    const char *name, *text;
    size_t size;
};

struct specialization_constant {
    uint32_t id, size; /* a boolean takes one byte */
    uint64_t value;
};

struct compile_request {
    struct named_text source;
    bool is_spirv;                                   /* `source` is a SPIR-V module */
    const struct specialization_constant *constants; /* for SPIR-V; the last of an id counts */
    size_t constant_count;
    const char *options;
    const struct named_text *headers; /* embedded headers */
    size_t header_count;
    const char *extensions;   /* the device's extensions and OpenCL C features, separated by spaces */
    unsigned device_version;  /* 300 or 310 */
    bool keeps_lines;         /* for the report and perf, with none of the other effects of -g */
    bool ignores_gpu_options; /* those of other vendors get a warning, not an error */
    bool keeps_names;         /* of variables, for findings */
};

struct link_request {
    const struct blob *inputs;
    size_t input_count;
    const char *options;
    bool ignores_gpu_options;
};

struct build_result {
    struct blob ir;
    char *log;             /* from malloc; NULL if there is nothing to say */
    struct blob file_list; /* the files that were read or looked for, each path ending in a NUL */
    bool is_library;       /* linked with -create-library */
    bool is_repeatable;    /* false if it depends on more than its inputs, such as __TIME__ */
};

/* ---- Descriptions: one relocatable blob, whose parts are found by offset ---- */

typedef uint32_t info_offset; /* from the start of the program_info */

enum argument_kind {
    ARGUMENT_VALUE,    /* the bytes themselves */
    ARGUMENT_GLOBAL,   /* a pointer */
    ARGUMENT_CONSTANT, /* a pointer */
    ARGUMENT_LOCAL,    /* a uint64_t offset into worker.local_memory */
    ARGUMENT_IMAGE,    /* a struct image_descriptor */
    ARGUMENT_SAMPLER,  /* a uint64_t of CLK_* bits */
    ARGUMENT_PIPE,     /* a pointer */
    ARGUMENT_QUEUE,    /* a pointer */
    ARGUMENT_BLOCK,    /* a pointer to a copy of the block literal */
};

enum argument_access { ACCESS_NONE, ACCESS_READ, ACCESS_WRITE, ACCESS_READ_WRITE };
enum { QUALIFIER_CONST = 1, QUALIFIER_RESTRICT = 2, QUALIFIER_VOLATILE = 4, QUALIFIER_PIPE = 8 };

/* The type of an image argument is a set of these. With none, it is image1d_t. */
enum { IMAGE_2D = 1, IMAGE_3D = 2, IMAGE_ARRAY = 4, IMAGE_BUFFER = 8, IMAGE_DEPTH = 16 };

struct argument_info {
    uint32_t kind, access, qualifiers, image_type;
    uint32_t offset, size; /* in the launch record */
    uint32_t max_size;     /* of the memory that it points to; 0 if not given */
    info_offset name, type_name;
};

enum {
    KERNEL_UNIFORM_GROUPS = 1, /* the local size must divide the global size */
    KERNEL_PRINTS = 2,
    KERNEL_ENQUEUES = 4,
    KERNEL_USES_GROUPS = 8, /* it has barriers, collectives or local memory */
    KERNEL_HIDDEN = 16,     /* a block, constructor or destructor, which applications do not see */
    KERNEL_CONSTRUCTOR = 32,
    KERNEL_DESTRUCTOR = 64,
    KERNEL_UNOPTIMIZED = 128, /* -cl-opt-disable */
    KERNEL_DEBUG = 256,       /* -g */
    KERNEL_WATCHES = 512, /* it has atomics or volatile accesses, so its work-items may wait for each other */
    KERNEL_LENIENT =
        1024, /* from a binary of the first release, where only KERNEL_USES_GROUPS limited a group */
};

struct kernel_info {
    info_offset name, attributes;
    info_offset arguments; /* struct argument_info[argument_count] */
    uint32_t argument_count;
    uint32_t flags;
    uint32_t record_size; /* struct launch and the arguments; a multiple of 8 */
    /* uint8_t[record_size / 4]: 1 for each word that is worth specializing on. The words of one field
     * share a group, so they are to be known together: 2 marks a word that continues the last one. */
    info_offset useful_words;
    uint32_t required_local_size[3], local_size_hint[3]; /* 0 if not given */
    uint32_t required_sub_group_size;                    /* 0 if not given */
    uint32_t required_sub_group_count;                   /* 0 if not given; else the size is set too */
    uint64_t local_bytes; /* where `local` arguments may start in worker.local_memory */
    uint64_t local_alignment;
    uint64_t private_bytes; /* per work-item */
};

static inline bool kernel_is_steppable(const struct kernel_info *kernel)
{
    return kernel->flags & KERNEL_DEBUG && kernel->flags & KERNEL_UNOPTIMIZED;
}

enum { MAX_GROUP_PRIVATE_BYTES = 1 << 30 };

/* The most work-items in a group. If they may wait for each other, one thread holds the private memory of
 * all. */
static inline uint32_t kernel_group_limit(const struct kernel_info *kernel)
{
    uint32_t waits = KERNEL_USES_GROUPS | (kernel->flags & KERNEL_LENIENT ? 0 : KERNEL_WATCHES);
    if (!(kernel->flags & waits) || kernel->private_bytes <= MAX_GROUP_PRIVATE_BYTES / MAX_GROUP_ITEMS)
        return MAX_GROUP_ITEMS;
    return kernel->private_bytes < MAX_GROUP_PRIVATE_BYTES ? MAX_GROUP_PRIVATE_BYTES / kernel->private_bytes
                                                           : 1;
}

static inline uint32_t kernel_sub_group_size(const struct kernel_info *kernel, struct target target)
{
    return kernel->required_sub_group_size ? kernel->required_sub_group_size : target_sub_group_size(target);
}

struct variable_info {
    info_offset name;
    uint32_t host_access;  /* an enum argument_access */
    uint64_t offset, size; /* in the image of program-scope variables */
};

struct program_info {
    uint32_t kernel_count;
    info_offset kernels; /* struct kernel_info[kernel_count]; a block's id is its index here */
    /* The program-scope variables: data_size bytes, of which the first initial_size are given and the
     * rest zero. Each relocation is the offset of a uint64_t to which the image's address is added. */
    uint64_t data_size, data_alignment, initial_size, variable_bytes;
    info_offset initial_data, relocations; /* uint8_t[initial_size], uint64_t[relocation_count] */
    uint32_t relocation_count, variable_count;
    info_offset variables; /* struct variable_info[variable_count]; the first of a name counts */
};

static inline const void *info_at(const struct program_info *info, info_offset offset)
{
    return (const char *)info + offset;
}

/* ---- Machine code: one variant of one kernel ---- */

enum pass_kind { REQUIRED, OPTIONAL, TUNING /* optional, and for tuned variants alone */ };

struct pass_info {
    const char *name;
    enum pass_kind kind;
};

/* For those who work on the compiler. What these ask for is written to the log. */
struct trace_options {
    const char *print_after; /* a list of passes, as in a generate_request */
    bool time, verify, assembly;
};

/* The ways in which a tuned variant may depart from what the cost model expects to be fastest. */
enum tiling_option {
    TILING_ESTIMATED,
    TILING_SWITCHED, /* scalar code for vectors, or the reverse */
    TILING_ROLLED,   /* long loops over private arrays stay loops */
    TILING_DIRECT,   /* no atomic is deferred */
    TILING_DENSER,   /* more lanes, for bytes and shorts */
    TILING_WIDER,    /* more vectors */
    TILING_NARROWER,
    TILING_UNROLLED, /* the reverse of TILING_ROLLED */
    TILING_OPTION_COUNT,
};

/* Four independent choices. Each is TILING_ESTIMATED or one of its own options. */
struct tiling {
    uint16_t tile : 4;      /* switched, wider or narrower */
    uint16_t unrolling : 4; /* rolled or unrolled */
    uint16_t atomics : 4;   /* direct */
    uint16_t lanes : 4;     /* denser */
};

static inline const char *tiling_option_name(enum tiling_option option)
{
    return (const char *[]){"estimated", "switched", "rolled",   "direct",
                            "denser",    "wider",    "narrower", "unrolled"}[option];
}

/* A bit for each option that is taken. */
static inline unsigned tiling_options(struct tiling tiling)
{
    return (1U << tiling.tile | 1U << tiling.unrolling | 1U << tiling.atomics | 1U << tiling.lanes) &
           ~(1U << TILING_ESTIMATED);
}

/* Takes the option in place of any other of its choice, or gives it up if it is taken. */
static inline struct tiling tiling_toggle(struct tiling tiling, enum tiling_option option)
{
    enum tiling_option value = tiling_options(tiling) >> option & 1 ? TILING_ESTIMATED : option;
    if (option == TILING_ROLLED || option == TILING_UNROLLED)
        tiling.unrolling = value;
    else if (option == TILING_DIRECT)
        tiling.atomics = value;
    else if (option == TILING_DENSER)
        tiling.lanes = value;
    else if (option != TILING_ESTIMATED)
        tiling.tile = value;
    return tiling;
}

/* Reads names with commas between them. False for an unknown name, or for two options of one choice. */
static inline bool tiling_parse(const char *text, struct tiling *tiling)
{
    *tiling = (struct tiling){0};
    for (size_t length;; text += length + 1) {
        length = strcspn(text, ",");
        enum tiling_option option = TILING_ESTIMATED;
        while (strncmp(text, tiling_option_name(option), length) != 0 || tiling_option_name(option)[length])
            if (++option == TILING_OPTION_COUNT)
                return false;
        unsigned before = tiling_options(*tiling);
        *tiling = tiling_toggle(*tiling, option);
        if (before & ~tiling_options(*tiling))
            return false;
        if (!text[length])
            return true;
    }
}

struct generate_request {
    struct blob ir;
    const struct program_info *program;
    uint32_t kernel; /* an index into program->kernels */
    struct target target;
    /* The variant is right for each launch record that equals `record` in the words for which
     * `known_words` is not 0. Both may be NULL, for a variant that is right for all. */
    const struct launch *record;
    const uint8_t *known_words;
    struct tiling tiling;
    unsigned checks; /* a set of `enum check`, of abi/check.h */
    bool tuned;      /* spend compile time on speed: the kernel has proved hot */
    bool report;     /* describe the vectorization in the log, with source lines if built with -g */
    /* NULL, or the names of optional passes with commas between them, or "all". Other words mean nothing. */
    const char *skip, *only;
    struct trace_options trace;
};

/* In an object's DWARF, this starts a long string that is to become the folder of the blob's sources. */
#define FOLDER_TO_FILL "/<weft>/sources"

/* A code blob is this, its fixups, and a linked image of code and constants that runs at the start of any
 * page. With debug information, two more follow: the ELF object that the image was linked from, whose
 * sections have their offsets in it for addresses; and the sources, each a name and a text that end in NULs.
 */
struct code_info {
    uint64_t stack_bytes;      /* that the entry needs, not counting the driver's services */
    uint64_t item_bytes;       /* kept for each work-item across barriers */
    uint32_t lanes;            /* of one vector */
    uint32_t vector_extent[3]; /* how they lie in each dimension */
    uint32_t box_groups;       /* how many groups have their local and item memory at once; at least 1 */
    uint32_t rows; /* if not 0, it runs best on ranges that are a multiple of this many rows of work-items */
    uint32_t challengers; /* a bit for each tiling option that the estimates cannot rule out */
    uint32_t can_wait;    /* not 0 if a loop's exit may depend on what another group or the host writes */
    uint32_t most_instructions;  /* that a work-item can run; 0 if there is no bound */
    uint32_t flushes_subnormals; /* not 0 if it must run with subnormal results flushed to zero */
    struct check_needs needs;
    uint64_t fixup_count, image_size, entry_offset, object_size, sources_size;
    uint64_t compile_time; /* left 0, for the runtime to note the nanoseconds of CPU time that it took */
};

/* The word at `offset` in the image is to hold an address plus `addend`. */
struct code_fixup {
    uint64_t offset;
    int64_t addend;
    char import[48]; /* a name from abi/imports.h, or "" for the image itself */
};

/* A multiple of 8. */
static inline size_t code_blob_size(const struct code_info *code)
{
    size_t rest = code->image_size + code->object_size + code->sources_size;
    return sizeof *code + code->fixup_count * sizeof(struct code_fixup) + (rest + 7) / 8 * 8;
}

/* How much worker.item_memory a box needs. It is padded to whole vectors, and one more. */
static inline uint64_t code_item_memory(const struct code_info *code, const uint32_t local_size[3])
{
    uint64_t slots = 1;
    for (unsigned d = 0; d < 3; d++) {
        uint64_t step = code->vector_extent[d];
        slots *= ((uint64_t)local_size[d] * (d ? 1 : code->box_groups) + step - 1) / step * step;
    }
    return code->item_bytes * (slots + code->lanes);
}

/* For launch.box_stride. An odd multiple keeps the groups out of each other's cache sets. */
static inline uint64_t kernel_box_stride(const struct kernel_info *kernel, uint64_t local_bytes)
{
    return ((local_bytes + kernel->local_alignment - 1) / kernel->local_alignment | 1) *
           kernel->local_alignment;
}

enum { COMPILER_STACK_BYTES = 64 << 20 };

/* Each call needs a stack of COMPILER_STACK_BYTES and the default floating-point mode.
 * A failed call leaves only `log` set. */
struct compiler_api {
    enum build_status (*compile)(const struct compile_request *, struct build_result *);
    enum build_status (*link)(const struct link_request *, struct build_result *);
    /* Checks that `ir` can run (no undefined symbol, no recursion) and gives its program_info. */
    enum build_status (*describe)(struct blob ir, struct blob *info, char **log);
    enum build_status (*generate)(const struct generate_request *, struct blob *code, char **log);
    /* Gives an array of struct specialization_constant, or BUILD_BAD_INPUT if `spirv` does not parse. */
    enum build_status (*list_constants)(struct blob spirv, struct blob *constants, char **log);
    /* Gives a struct argument_uses, of abi/check.h, for each argument of a kernel, and one more. */
    enum build_status (*find_uses)(struct blob ir, uint32_t kernel, struct blob *uses, char **log);
    /* False past the end of the pipeline. */
    bool (*describe_pass)(size_t index, struct pass_info *);
};

/* The one symbol that libweft-compiler.so exports. */
const struct compiler_api *weft_compiler_api(void);
