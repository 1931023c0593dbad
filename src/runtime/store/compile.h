/* The compiler's steps, as compiler.h describes them, each answered from the disk cache if it can be. */
#pragma once
#include "compiler/compiler.h"
#include "runtime/store/digest.h"

enum build_status compile_source(const struct compile_request *request, struct build_result *result);
enum build_status compile_link(const struct link_request *request, struct build_result *result);
enum build_status compile_describe(struct blob ir, struct blob *info, char **log);
enum build_status compile_list_constants(struct blob spirv, struct blob *constants, char **log);
enum build_status compile_find_uses(struct blob ir, struct digest identity, uint32_t kernel,
                                    struct blob *uses, char **log);

/* `identity` is a digest of all in the request. With `only_cached`, a miss is BUILD_FAILED. */
enum build_status compile_generate(const struct generate_request *request, struct digest identity,
                                   bool only_cached, struct blob *code, char **log);
