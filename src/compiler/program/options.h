/* The options of clBuildProgram, clCompileProgram and clLinkProgram. */
#pragma once
#include "compiler/support/containers.h"
#include "compiler/support/job.h"

struct language {
    const char *name;     /* as in -cl-std= */
    const char *standard; /* Clang's name for it */
    unsigned version;     /* of the OpenCL C that it is, or builds on */
    bool is_cxx;
};

struct options {
    const struct language *language;
    struct list for_clang, ignored; /* strings */
    bool is_unoptimized, is_for_debugging, relaxes_math, needs_uniform_groups, flushes_subnormals;
    bool creates_library, enables_link_options;
};

/* Both log why they fail. The request's options may be NULL. */
bool parse_compile_options(struct job *job, const struct compile_request *request, struct options *options);
bool parse_link_options(struct job *job, const struct link_request *request, struct options *options);

void warn_of_ignored_options(struct job *job, const struct options *options);
