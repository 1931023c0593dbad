/* From a program's portable IR to the machine code of one kernel. */
#pragma once
#include "compiler/compiler.h"

enum build_status generate_code(const struct generate_request *request, struct blob *code, char **log);
bool describe_pass(size_t index, struct pass_info *info);
