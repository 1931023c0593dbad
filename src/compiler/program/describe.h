/* Makes the program_info of a program. */
#pragma once
#include "compiler/compiler.h"

enum build_status describe_program(struct blob ir, struct blob *info, char **log);
