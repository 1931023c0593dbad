/* The ways to a program's portable IR. */
#pragma once
#include "compiler/compiler.h"

enum build_status compile_source(const struct compile_request *request, struct build_result *result);
enum build_status link_programs(const struct link_request *request, struct build_result *result);
