/* Building, compiling and linking programs. */
#pragma once
#include "runtime/program/program.h"

enum build_action { ACTION_BUILD, ACTION_COMPILE, ACTION_LINK };

struct build_order {
    enum build_action action;
    cl_program program;
    const cl_device_id *devices; /* of the program; NULL for all */
    cl_uint device_count;
    const char *options;
    const struct named_text *headers; /* to compile with */
    size_t header_count;
    const cl_program *inputs; /* to link */
    size_t input_count;
};

/* Claims the program for one build. False if it has kernels or is being built. */
bool build_begin(cl_program program);

/* Carries the order out for each device, ends the claim, and gives the first failure. */
enum build_status build_run(const struct build_order *order);

/* Whether the program has a compiled object or a library for this device. */
bool build_is_linkable(cl_program program, cl_device_id device);
