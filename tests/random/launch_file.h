/* Reads the launches that a random kernel's file lists, and prints every word that they change.
 *
 *     //: buffer NAME FILL BYTES [COMPONENT]
 *     //: launch GLOBAL LOCAL OFFSET ARGUMENT...
 *
 * FILL is integer, float, double, zero, or &NAME for copies of another buffer's address. COMPONENT is the
 * size of one in a buffer of three-component vectors, whose padding is ignored. Sizes are written 8x2x1, and
 * LOCAL may be 0. An ARGUMENT is NAME, NAME@BYTES for a sub-buffer, &NAME for an address by value,
 * local:BYTES, or int:, long: or float: and a value.
 *
 * Each launch gets fresh buffers. They touch an unmapped page, unless the file has a line `//: allocated`,
 * which leaves their memory to the driver. With `//: svm` they are passed as pointers. With `//: flushing`
 * the kernel is built with -cl-denorms-are-zero, and a third of the reals in its buffers are tiny. */
#pragma once
#include "support/support.h"

enum { MAX_BUFFERS = 100, MAX_ARGUMENTS = 120 };

struct buffer {
    const char *name, *fill;
    size_t bytes, component, mapped;
    char *mapping, *initial;
    char *data; /* where it lies in this launch */
};

struct passed {
    enum { PASS_BUFFER, PASS_ADDRESS, PASS_LOCAL, PASS_SCALAR } kind;
    struct buffer *buffer;
    size_t bytes; /* the origin in a buffer, or the size of anything else */
    uint64_t bits;
};

struct launch_file {
    const char *path, *source;
    bool is_allocated, is_svm, is_flushing;
    struct buffer buffers[MAX_BUFFERS];
    size_t buffer_count;
    /* The launch at hand: */
    struct range range;
    struct passed arguments[MAX_ARGUMENTS];
    size_t argument_count;
};

/* What runs the kernel. `request` is the rest of the line that named the file. */
struct executor {
    void (*open)(struct launch_file *file, const char *request);
    void (*launch)(struct launch_file *file); /* leaves the results in each buffer's data */
    void (*close)(void);
};

struct buffer *find_buffer(struct launch_file *file, const char *name); /* or NULL */
/* Gives each buffer's data its first contents. Addresses among them are those of `data`. */
void reset_buffers(struct launch_file *file);
/* Runs the file that the arguments name, or else one for each line of standard input. */
void serve_files(const struct executor *executor, int argc, char **argv);
